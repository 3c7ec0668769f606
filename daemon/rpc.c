#include "daemon/rpc.h"

#include "daemon/analysis.h"
#include "daemon/control.h"
#include "service/delegate.h"

/* Takes `expect` out of the parameters. False after failing the call. */
static bool take_expectation(struct call *call, cJSON *params, struct expectation *expected)
{
    cJSON *expect = cJSON_DetachItemFromObjectCaseSensitive(params, "expect");
    const char *version = json_get_text(expect, "version");
    const char *groups = json_get_text(expect, "groups");
    bool has_data = json_get_bool(expect, "data");
    int64_t device = 0, inode = 0;
    bool has_file = json_as_int(json_get(expect, "device"), &device) &&
                    json_as_int(json_get(expect, "inode"), &inode);
    bool is_valid = !expect || (cJSON_IsObject(expect) &&
                                cJSON_GetArraySize(expect) ==
                                    (version != NULL) + (groups != NULL) + 2 * has_file + has_data);
    bool is_ours = !version || same_text(version, ONNXLINT_VERSION);
    bool is_alike = !groups || same_text(groups, groups_text());

    /* Another version may know more keys, so that comes first. */
    if (!is_ours)
        call_fail(call, RPC_MISMATCH, "the daemon is version " ONNXLINT_VERSION ", not %s",
                  version);
    else if (!is_valid)
        call_fail(call, ONNXLINT_INVALID_PARAMS,
                  "'expect' takes strings 'version' and 'groups', integers 'device' and 'inode', "
                  "and true for 'data'");
    else if (!is_alike)
        call_fail(call, RPC_MISMATCH, "the daemon is in the groups %s, not %s", groups_text(),
                  groups);
    *expected = (struct expectation){has_file, has_data, (uint64_t)device, (uint64_t)inode};
    cJSON_Delete(expect);
    return is_ours && is_valid && is_alike;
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
    } else if (rpc_is_analysis(method)) {
        analysis_start(call, method, params, &expected);
    } else {
        call_fail(call, ONNXLINT_UNKNOWN_METHOD, "the daemon has no method '%s'", method);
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
        call_fail(call, RPC_INVALID_REQUEST, "%s", fault);
        return;
    }

    cJSON *params = json_get(request, "params");
    cJSON none = {.type = cJSON_Object};
    if (!params || cJSON_IsNull(params) || (cJSON_IsArray(params) && !params->child))
        params = &none;
    if (cJSON_IsObject(params))
        dispatch(call, json_get_text(request, "method"), params);
    else
        call_fail(call, ONNXLINT_INVALID_PARAMS, "'params' must be an object");
}

static void handle_batch(struct session *session, const cJSON *requests, size_t size)
{
    size_t count = (size_t)cJSON_GetArraySize(requests);
    const cJSON *request;

    if (count > LIMIT_BATCH) {
        call_fail(ANONYMOUS_CALL(session), ONNXLINT_LIMIT,
                  "the batch has %zu requests; the limit is %d", count, LIMIT_BATCH);
        return;
    }

    struct batch *batch = batch_new(count);
    cJSON_ArrayForEach (request, requests)
        handle_request(&(struct call){.session = session, .batch = batch, .size = size / count},
                       request);
    batch_leave(session, batch);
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
        call_fail(ANONYMOUS_CALL(session), RPC_PARSE_ERROR,
                  "the line is not valid JSON at byte %zu", offset);
    else if (cJSON_IsArray(message) && message->child)
        handle_batch(session, message, length);
    else
        handle_request(&(struct call){.session = session, .size = length}, message);
    cJSON_Delete(message);
}
