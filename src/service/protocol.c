#include "service/protocol.h"

#include "service/heap.h"

char *rpc_id_text(const cJSON *id)
{
    char *text = NULL;

    if (cJSON_IsString(id)) {
        cJSON *list = cJSON_CreateArray();

        json_add_text(list, NULL, cJSON_GetStringValue(id)); /* For valid UTF-8. */
        text = must(cJSON_PrintUnformatted(list->child));
        cJSON_Delete(list);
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
