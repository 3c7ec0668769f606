#include "daemon/call.h"

#include <stdio.h>

/* The replies to an array of requests, which go out together. */
struct batch {
    FILE *stream;
    char *text;
    size_t length, n_replies;
    size_t n_open; /* Calls, and one more while they are being started. */
};

struct batch *batch_new(size_t n_calls)
{
    struct batch *batch = HEAP_NEW(struct batch);

    batch->stream = must(open_memstream(&batch->text, &batch->length));
    batch->n_open = n_calls + 1;
    return batch;
}

void batch_leave(struct session *session, struct batch *batch)
{
    if (!batch || --batch->n_open > 0)
        return;
    fclose(batch->stream);
    if (batch->n_replies > 0)
        session_send(session,
                     (uv_buf_t[]){part_of(batch->text, batch->length), LITERAL_PART("]\n")}, 2);
    free(batch->text);
    free(batch);
}

static void respond(struct call *call, uv_buf_t key, uv_buf_t value)
{
    if (call->id) {
        const uv_buf_t parts[] = {LITERAL_PART("{\"jsonrpc\":\"2.0\",\"id\":"),
                                  part_of(call->id, strlen(call->id)), key, value,
                                  part_of("}\n", call->batch ? 1 : 2)};

        if (call->batch) {
            fputc(call->batch->n_replies++ ? ',' : '[', call->batch->stream);
            for (size_t i = 0; i < ARRAY_LEN(parts); i++)
                fwrite(parts[i].base, 1, parts[i].len, call->batch->stream);
        } else {
            session_send(call->session, parts, ARRAY_LEN(parts));
        }
    }
    batch_leave(call->session, call->batch);
    free(call->id);
    *call = (struct call){0};
}

static void respond_with_tree(struct call *call, uv_buf_t key, cJSON *tree)
{
    struct arena arena = {0};
    const char *text = json_print(&arena, tree);

    respond(call, key, part_of(text, strlen(text)));
    arena_free(&arena);
    cJSON_Delete(tree);
}

void call_reply(struct call *call, const char *result, size_t length)
{
    respond(call, LITERAL_PART(",\"result\":"), part_of(result, length));
}

void call_return(struct call *call, cJSON *result)
{
    respond_with_tree(call, LITERAL_PART(",\"result\":"), result);
}

void call_fail(struct call *call, int error, const char *format, ...)
{
    cJSON *object = cJSON_CreateObject();
    char message[2048];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    json_add_int(object, "code", error);
    json_add_text(object, "message", message);
    respond_with_tree(call, LITERAL_PART(",\"error\":"), object);
}

const char *call_path(struct call *call, const cJSON *params)
{
    const char *path = json_get_text(params, "path");

    if (path && path[0] == '/')
        return path;
    if (path)
        call_fail(call, ONNXLINT_INVALID_PARAMS, "'path' must be absolute, and '%s' is not", path);
    else
        call_fail(call, ONNXLINT_INVALID_PARAMS, "'path' is required, and must be a string");
    return NULL;
}

bool call_take_flag(struct call *call, cJSON *params, const char *key, bool fallback, bool *value)
{
    cJSON *flag = cJSON_DetachItemFromObjectCaseSensitive(params, key);
    bool is_valid = !flag || cJSON_IsBool(flag);

    *value = flag ? cJSON_IsTrue(flag) : fallback;
    if (!is_valid)
        call_fail(call, ONNXLINT_INVALID_PARAMS, "'%s' must be true or false", key);
    cJSON_Delete(flag);
    return is_valid;
}

bool call_sees_same_file(struct call *call, const struct expectation *expected, struct stamp stamp)
{
    if (!expected->has_file || (expected->device == stamp.device && expected->inode == stamp.inode))
        return true;
    call_fail(call, RPC_MISMATCH, "the daemon sees %s at that path",
              stamp.inode ? "another file" : "no file");
    return false;
}
