#include "service/protocol.h"

#include "service/heap.h"

char *rpc_id_text(const cJSON *id)
{
    char *text = NULL;

    if (cJSON_IsString(id)) {
        cJSON *valid = must(json_string(id->valuestring));

        text = must(cJSON_PrintUnformatted(valid));
        cJSON_Delete(valid);
    } else if (cJSON_IsNumber(id) || cJSON_IsRaw(id) || cJSON_IsNull(id)) {
        text = must(cJSON_PrintUnformatted(id));
    }
    return text;
}

bool rpc_is_analysis(const char *method)
{
    return word_index(
               WORDS("check", "shapes", "sizes", "info", "profile", "graph", "annotate", "origins"),
               method) >= 0;
}
