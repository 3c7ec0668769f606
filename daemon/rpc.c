#include "daemon/rpc.h"

#include "daemon/analysis.h"
#include "daemon/control.h"
#include "service/heap.h"

#include <stdio.h>

/* The replies to an array of requests, which go out together. */
struct batch {
    FILE *stream;
    char *text;
    size_t length, n_replies;
    size_t n_open; /* Calls, and one more while they are being started. */
};

static void leave_batch(struct session *session, struct batch *batch)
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
    leave_batch(call->session, call->batch);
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

void call_fail(struct call *call, enum api_error error, const char *format, ...)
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
        call_fail(call, API_INVALID_PARAMS, "'path' must be absolute, and '%s' is not", path);
    else
        call_fail(call, API_INVALID_PARAMS, "'path' is required, and must be a string");
    return NULL;
}

bool call_take_flag(struct call *call, cJSON *params, const char *key, bool fallback, bool *value)
{
    cJSON *flag = cJSON_DetachItemFromObjectCaseSensitive(params, key);
    bool is_valid = !flag || cJSON_IsBool(flag);

    *value = flag ? cJSON_IsTrue(flag) : fallback;
    if (!is_valid)
        call_fail(call, API_INVALID_PARAMS, "'%s' must be true or false", key);
    cJSON_Delete(flag);
    return is_valid;
}

bool call_sees_same_file(struct call *call, const struct expectation *expected, struct stamp stamp)
{
    if (!expected->has_file || (expected->device == stamp.device && expected->inode == stamp.inode))
        return true;
    call_fail(call, API_MISMATCH, "the daemon sees %s at that path",
              stamp.inode ? "another file" : "no file");
    return false;
}

/* Takes `expect` out of the parameters. False after failing the call. */
static bool take_expectation(struct call *call, cJSON *params, struct expectation *expected)
{
    cJSON *expect = cJSON_DetachItemFromObjectCaseSensitive(params, "expect");
    const char *version = json_get_text(expect, "version");
    int64_t device = 0, inode = 0;
    bool has_file = json_as_int(json_get(expect, "device"), &device) &&
                    json_as_int(json_get(expect, "inode"), &inode);
    bool is_valid = !expect || (cJSON_IsObject(expect) &&
                                cJSON_GetArraySize(expect) == (version != NULL) + 2 * has_file);
    bool is_ours = !version || same_text(version, ONNXLINT_VERSION);

    /* Another version may know more keys, so that comes first. */
    if (!is_ours)
        call_fail(call, API_MISMATCH, "the daemon is version " ONNXLINT_VERSION ", not %s",
                  version);
    else if (!is_valid)
        call_fail(call, API_INVALID_PARAMS,
                  "'expect' takes a string 'version', integers 'device' and 'inode', or all three");
    *expected = (struct expectation){has_file, (uint64_t)device, (uint64_t)inode};
    cJSON_Delete(expect);
    return is_ours && is_valid;
}

static void dispatch(struct call *call, const char *method, cJSON *params)
{
    control_method *control = control_find(method);
    struct expectation expected;

    if (!take_expectation(call, params, &expected))
        return;
    if (control) {
        const char *path = json_get_text(params, "path");

        if (!path || call_sees_same_file(call, &expected, stamp_of_path(path)))
            control(call, params);
    } else if (api_is_served(method)) {
        analysis_start(call, method, params, &expected);
    } else {
        call_fail(call, API_UNKNOWN_METHOD, "the daemon has no method '%s'", method);
    }
}

static const char *fault_of(const cJSON *request, bool has_bad_id)
{
    const char *version = json_get_text(request, "jsonrpc");

    if (!cJSON_IsObject(request))
        return "a request must be an object";
    if (has_bad_id)
        return "'id' must be a string, a number or null";
    if (!version || !same_text(version, "2.0"))
        return "'jsonrpc' must be \"2.0\"";
    if (!json_get_text(request, "method"))
        return "'method' must be a string";
    return NULL;
}

static void handle_request(struct call *call, const cJSON *request)
{
    const cJSON *id = cJSON_IsObject(request) ? json_get(request, "id") : NULL;

    call->id = rpc_id_text(id);

    const char *fault = fault_of(request, id && !call->id);
    if (fault) {
        call->id = call->id ? call->id : heap_printf("null");
        call_fail(call, API_INVALID_REQUEST, "%s", fault);
        return;
    }

    cJSON *params = json_get(request, "params");
    cJSON none = {.type = cJSON_Object};
    if (!params || cJSON_IsNull(params) || (cJSON_IsArray(params) && !params->child))
        params = &none;
    if (cJSON_IsObject(params))
        dispatch(call, json_get_text(request, "method"), params);
    else
        call_fail(call, API_INVALID_PARAMS, "'params' must be an object");
}

static void handle_batch(struct session *session, const cJSON *requests, size_t size)
{
    size_t count = (size_t)cJSON_GetArraySize(requests);
    const cJSON *request;

    if (count > LIMIT_BATCH) {
        call_fail(ANONYMOUS_CALL(session), API_LIMIT, "the batch has %zu requests; the limit is %d",
                  count, LIMIT_BATCH);
        return;
    }

    struct batch *batch = HEAP_NEW(struct batch);
    batch->stream = must(open_memstream(&batch->text, &batch->length));
    batch->n_open = count + 1;
    cJSON_ArrayForEach (request, requests)
        handle_request(&(struct call){.session = session, .batch = batch, .size = size / count},
                       request);
    leave_batch(session, batch);
}

static bool is_blank(const char *line, size_t length)
{
    while (length > 0 &&
           (line[length - 1] == ' ' || line[length - 1] == '\t' || line[length - 1] == '\r'))
        length--;
    return length == 0;
}

void rpc_handle(struct session *session, const char *line, size_t length)
{
    size_t offset = 0;

    if (is_blank(line, length))
        return;

    cJSON *message = json_parse(line, length, &offset);
    if (!message)
        call_fail(ANONYMOUS_CALL(session), API_PARSE_ERROR,
                  "the line is not valid JSON at byte %zu", offset);
    else if (cJSON_IsArray(message) && message->child)
        handle_batch(session, message, length);
    else
        handle_request(&(struct call){.session = session, .size = length}, message);
    cJSON_Delete(message);
}
