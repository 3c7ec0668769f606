#include "client/ask.h"

#include "rules/table.h"

void ask(struct asker *asker, const char *method, const char *path, struct api_reply *reply)
{
    cJSON *params = cJSON_Duplicate(asker->call->params, true);
    struct api_request request = {.method = method,
                                  .params = params,
                                  .rules = rule_table,
                                  .scan = asker->scan,
                                  .out = asker->out};

    cJSON_AddStringToObject(params, "path", path);
    api_call(&asker->arena, &request, reply);
    cJSON_Delete(params);
}

void asker_close(struct asker *asker)
{
    arena_free(&asker->arena);
}
