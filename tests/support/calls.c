/* Calling the API. */
#include "harness.h"

const cJSON *parsed(const char *text)
{
    cJSON *tree = json_parse(text, strlen(text), NULL);

    ck_assert_msg(tree, "not JSON: %.500s", text);
    return json_owned(test_arena(), tree);
}

const cJSON *json_at(const cJSON *item, const char *way)
{
    for (char *rest = arena_printf(test_arena(), "%s", way), *key; (key = strsep(&rest, "."));)
        item = cJSON_IsArray(item) ? cJSON_GetArrayItem(item, *key - '0') : json_get(item, key);
    return item;
}

static const cJSON *call(const char *method, const char *name, const char *text, const char *more)
{
    const char *source = replaced(formatted("{%s}", more ? more : ""), '\'', '"');
    cJSON *params = json_owned(test_arena(), json_parse(source, strlen(source), NULL));
    struct arena arena = {0};
    struct api_reply reply;

    ck_assert_msg(params, "bad parameters: %s", source);
    cJSON_AddStringToObject(params, "path", name);
    if (text) {
        cJSON_AddStringToObject(params, "text", text);
        keep_seed(name, text, strlen(text));
    }
    api_call(&arena, &(struct api_request){.method = method, .params = params}, &reply);
    if (reply.error) {
        reply.result = cJSON_CreateObject();
        json_add_int(reply.result, "error", reply.error);
        json_add_text(reply.result, "message", reply.message);
    }
    arena_free(&arena);
    return parsed(json_print(test_arena(), json_owned(test_arena(), reply.result)));
}

const cJSON *call_file(const char *method, const char *name, const char *params)
{
    return call(method, name, NULL, params);
}

const cJSON *call_text(const char *method, const char *text, const char *params)
{
    return call(method, "model.onnxtxt", text, params);
}

const char *json_line(const cJSON *item)
{
    return item ? replaced(json_print(test_arena(), item), '"', '\'') : "(absent)";
}

const char *diagnostic_lines(const cJSON *result)
{
    struct buffer lines = {.arena = test_arena()};
    const cJSON *diagnostics = json_get(result, "diagnostics"), *item;

    if (json_get(result, "error"))
        return formatted("refused: %s", json_get_text(result, "message"));
    cJSON_ArrayForEach (item, diagnostics)
        buffer_printf(&lines, "%s%s[%s] %s", lines.length ? "\n" : "",
                      json_get_text(item, "severity"), json_get_text(item, "rule"),
                      json_get_text(item, "message"));
    return buffer_text(&lines);
}

const char *check_text(const char *text, const char *params)
{
    return diagnostic_lines(call_text("check", text, params));
}
