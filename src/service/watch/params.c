#include "service/watch/params.h"

#include "service/engine.h"
#include "service/heap.h"
#include "service/hook.h"

cJSON *watch_check_params(const cJSON *watch)
{
    const char *const *own = WORDS("path", "exec", "exec_directory", "fail_on");
    cJSON *params = must(cJSON_Duplicate(watch, true));

    for (; *own; own++)
        cJSON_DeleteItemFromObjectCaseSensitive(params, *own);
    return params;
}

/* Only the engine knows its parameters, so they are tried on an empty model. */
static char *check_params_fault(cJSON *params)
{
    onnxlint *lint = engine_new();

    /* A file may be mended later; until then, each verdict tells of it. */
    if (!json_get(params, "config") || json_get_text(params, "config")) {
        cJSON_DeleteItemFromObjectCaseSensitive(params, "config");
        json_add_bool(params, "config", false);
    }
    json_add_text(params, "text", "");

    bool is_wrong = engine_call(lint, "check", "/.onnxtxt", params) == ONNXLINT_INVALID_PARAMS;
    char *fault = is_wrong ? must(strdup(onnxlint_error(lint))) : NULL;
    onnxlint_free(lint);
    return fault;
}

char *watch_fault(const cJSON *watch)
{
    const char *hook = hook_fault(watch), *config = json_get_text(watch, "config");

    if (hook)
        return must(strdup(hook));
    if (config && *config != '/')
        return heap_printf("'config' must be an absolute path");
    if (json_get(watch, "text"))
        return heap_printf("a watch takes no 'text'");

    cJSON *params = watch_check_params(watch);
    char *fault = params->child ? check_params_fault(params) : NULL;
    cJSON_Delete(params);
    return fault;
}

bool watch_checks_alike(const cJSON *a, const cJSON *b)
{
    cJSON *first = watch_check_params(a), *second = watch_check_params(b);
    bool is_same = cJSON_Compare(first, second, true);

    cJSON_Delete(first);
    cJSON_Delete(second);
    return is_same;
}
