#include "service/engine.h"

#include "service/heap.h"

onnxlint *engine_new(void)
{
    return must(onnxlint_new());
}

static void release(void *lint)
{
    onnxlint_free(lint);
}

onnxlint *engine_owned(struct arena *arena)
{
    onnxlint *lint = engine_new();

    arena_defer(arena, release, lint);
    return lint;
}

enum onnxlint_status engine_call(onnxlint *lint, const char *method, const char *path,
                                 const cJSON *params)
{
    char *text = params && params->child ? must(cJSON_PrintUnformatted(params)) : NULL;
    enum onnxlint_status status = onnxlint_call(lint, method, path, text);

    free(text);
    return status;
}

static cJSON *parsed(const char *json)
{
    return json ? must(json_parse(json, strlen(json), NULL)) : NULL;
}

cJSON *engine_result(onnxlint *lint)
{
    return parsed(onnxlint_json(lint));
}

cJSON *engine_outline(onnxlint *lint)
{
    return parsed(onnxlint_text(lint, "{\"format\":\"outline\"}"));
}

cJSON *engine_settings(onnxlint *lint, const cJSON *params, const char *path)
{
    cJSON *choice = must(cJSON_CreateObject());

    if (json_get(params, "config"))
        json_add(choice, "config", must(cJSON_Duplicate(json_get(params, "config"), true)));

    cJSON *settings = engine_call(lint, "settings", path, choice) ? NULL : engine_result(lint);
    cJSON_Delete(choice);
    return settings;
}

bool engine_excludes(onnxlint *lint, const cJSON *params, const char *path)
{
    cJSON *settings = engine_settings(lint, params, path);
    bool is_excluded = json_get_bool(settings, "excluded");

    cJSON_Delete(settings);
    return is_excluded;
}

cJSON *failed_check(const char *path, const char *failure)
{
    cJSON *file = cJSON_CreateObject();

    json_add_text(file, "path", path);
    json_add_text(file, "failure", failure);
    json_add_int(file, "errors", 0);
    json_add_int(file, "warnings", 0);
    json_add_int(file, "notes", 0);
    json_add_array(file, "diagnostics");
    return file;
}
