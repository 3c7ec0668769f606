/* The session's life cycle, and the way from bytes to a method. */
#include "client/lsp/lsp.h"

#include "client/command.h"
#include "client/lsp/editing.h"
#include "client/lsp/methods.h"
#include "client/lsp/query.h"
#include "client/lsp/workspace.h"
#include "service/protocol.h"

#include <errno.h>
#include <signal.h>

enum { TICK_MS = 1000, DRAIN_POLL_MS = 1, DRAIN_MS = 2000 };

static void end(struct lsp *lsp)
{
    if (!lsp->is_over)
        lsp->options.on_end(lsp->options.data);
    lsp->is_over = true;
}

/* The diagnostics stay as they are: an editor clears those of a server that has gone. */
static void stop_work(struct lsp *lsp)
{
    queries_outdate(lsp, NULL);
    documents_close(lsp);
    workspace_close(lsp);
    backend_close(lsp->backend);
    uv_timer_stop(&lsp->check_timer);
    uv_timer_stop(&lsp->publish_timer);
}

static void take_frames(struct lsp *lsp);

/* A script sends all its messages at once, and still wants its answers. */
static void on_drain(uv_timer_t *timer)
{
    struct lsp *lsp = timer->data;
    bool is_busy = lsp->n_queries || documents_are_busy(lsp) ||
                   uv_is_active((uv_handle_t *)&lsp->publish_timer);

    if (is_busy && uv_now(timer->loop) < lsp->drain_deadline &&
        inbox_count(&lsp->framing.input) <= LIMIT_LSP_MESSAGE_BYTES)
        return;
    uv_timer_stop(timer);
    stop_work(lsp);
    if (!lsp->shutdown_id) {
        end(lsp);
        return;
    }
    lsp_reply(lsp, lsp->shutdown_id, NULL);
    free(lsp->shutdown_id);
    lsp->shutdown_id = NULL;
    take_frames(lsp);
}

static void drain(struct lsp *lsp)
{
    lsp->drain_deadline = uv_now(lsp->drain_timer.loop) + DRAIN_MS;
    uv_timer_start(&lsp->drain_timer, on_drain, 0, DRAIN_POLL_MS);
}

static void take_request(struct lsp *lsp, const char *method, const char *id, const cJSON *params)
{
    bool initializes = same_text(method, "initialize");

    if (lsp->phase == PHASE_SHUT_DOWN) {
        lsp_fail(lsp, id, RPC_INVALID_REQUEST, "the server has been shut down");
    } else if (lsp->phase == PHASE_NEW && !initializes) {
        lsp_fail(lsp, id, LSP_NOT_INITIALIZED, "'initialize' must come first");
    } else if (lsp->phase == PHASE_NEW) {
        lsp->phase = PHASE_RUNNING;
        lsp_initialize(lsp, id, params);
    } else if (initializes) {
        lsp_fail(lsp, id, RPC_INVALID_REQUEST, "the server is already initialized");
    } else if (same_text(method, "shutdown")) {
        lsp->phase = PHASE_SHUT_DOWN;
        lsp->shutdown_id = must(strdup(id));
        drain(lsp);
    } else {
        lsp_dispatch(lsp, method, id, params);
    }
}

static void take_message(struct lsp *lsp, const cJSON *message)
{
    const char *method = json_get_text(message, "method");
    const cJSON *params = json_get(message, "params");
    char *id = rpc_id_text(json_get(message, "id"));
    bool is_reply = json_get(message, "result") || json_get(message, "error");

    if (!method || (!id && json_get(message, "id"))) {
        if (!is_reply)
            lsp_fail(lsp, id ? id : "null", RPC_INVALID_REQUEST,
                     "expected an object with a 'method', and a number or a string as any 'id'");
    } else if (id) {
        take_request(lsp, method, id, params);
    } else if (same_text(method, "exit")) {
        end(lsp);
    } else if (lsp->phase == PHASE_RUNNING) {
        lsp_dispatch(lsp, method, NULL, params);
    }
    free(id);
}

/* The code unit of a "\uXXXX" at that place, or -1. */
static long escape_at(const char *text, size_t length, size_t at)
{
    char digits[5] = "";

    if (at + 6 > length || text[at] != '\\' || text[at + 1] != 'u')
        return -1;
    memcpy(digits, text + at + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

/*
 * A buffer may hold NUL or half of a surrogate pair, which a C string in UTF-8 cannot. U+FFFD takes
 * the same room, here and there.
 */
static void mend_escapes(char *text, size_t length)
{
    enum { HIGH = 0xd800 / 1024, LOW = 0xdc00 / 1024 };

    for (size_t i = 0; i < length; i++) {
        if (text[i] != '\\')
            continue;

        long unit = escape_at(text, length, i);
        if (unit / 1024 == HIGH && escape_at(text, length, i + 6) / 1024 == LOW)
            i += 6;
        else if (unit == 0 || unit / 1024 == HIGH || unit / 1024 == LOW)
            memcpy(text + i + 2, (const char[]){'f', 'f', 'f', 'd'}, 4);
        i++;
    }
}

static void take_body(struct lsp *lsp, struct frame frame)
{
    mend_escapes(frame.body, frame.length);

    cJSON *message = json_parse(frame.body, frame.length, NULL);
    if (message)
        take_message(lsp, message);
    else
        lsp_fail(lsp, "null", RPC_PARSE_ERROR, "the message is not valid JSON");
    cJSON_Delete(message);
}

/* The method comes before or after the parameters, so one of the message's ends shows it. */
static void take_excess(struct lsp *lsp, struct frame frame)
{
    if (frame.kind == FRAME_TOO_LONG)
        lsp_warn(lsp, "onnxlint: a message of over 64 MiB was ignored. Binary models need not be "
                      "sent, and a text model of that size is checked when it is saved.");
    /* Some buffer is no longer what we take it to be. */
    if (memmem(frame.body, frame.length, "didChange", strlen("didChange")))
        documents_close(lsp);
}

static void take_frames(struct lsp *lsp)
{
    while (!lsp->is_over && !uv_is_active((uv_handle_t *)&lsp->drain_timer)) {
        struct frame frame = framing_next(&lsp->framing);

        if (frame.kind == FRAME_MESSAGE) {
            take_body(lsp, frame);
        } else if (frame.kind == FRAME_BROKEN) {
            complain("lsp: expected a header with a Content-Length");
            drain(lsp);
        } else if (frame.kind != FRAME_NONE) {
            take_excess(lsp, frame);
        } else if (lsp->has_input_ended) {
            drain(lsp);
        } else {
            return;
        }
    }
}

void lsp_feed(struct lsp *lsp, const char *bytes, size_t length)
{
    if (lsp->is_over)
        return;
    framing_feed(&lsp->framing, bytes, length);
    take_frames(lsp);
}

void lsp_end_input(struct lsp *lsp)
{
    lsp->has_input_ended = true;
    take_frames(lsp);
}

static void on_tick(uv_timer_t *timer)
{
    struct lsp *lsp = timer->data;

    if (lsp->editor.pid && kill(lsp->editor.pid, 0) != 0 && errno == ESRCH)
        end(lsp);
    backend_tick(lsp->backend);
    documents_tick(lsp);
    workspace_tick(lsp);
}

#define TIMERS(lsp)                                                                                \
    ((uv_timer_t *[]){&(lsp)->tick_timer, &(lsp)->drain_timer, &(lsp)->check_timer,                \
                      &(lsp)->publish_timer, NULL})

struct lsp *lsp_new(uv_loop_t *loop, const struct lsp_options *options)
{
    struct lsp *lsp = HEAP_NEW(struct lsp);
    struct backend_events events = workspace_events(lsp);

    lsp->options = *options;
    lsp_follow_editor(lsp, options->editor_pid);
    lsp->roots = must(cJSON_CreateArray());
    lsp->backend = backend_new(loop, &lsp->options, &events);
    for (uv_timer_t **timer = TIMERS(lsp); *timer; timer++) {
        uv_timer_init(loop, *timer);
        (*timer)->data = lsp;
    }
    uv_timer_start(&lsp->tick_timer, on_tick, TICK_MS, TICK_MS);
    return lsp;
}

void lsp_close(struct lsp *lsp)
{
    lsp->is_over = true;
    stop_work(lsp);
    for (uv_timer_t **timer = TIMERS(lsp); *timer; timer++)
        uv_close((uv_handle_t *)*timer, NULL);
}

int lsp_free(struct lsp *lsp)
{
    int status = lsp->phase != PHASE_SHUT_DOWN;

    backend_free(lsp->backend);
    framing_free(&lsp->framing);
    cJSON_Delete(lsp->roots);
    free(lsp->shutdown_id);
    free(lsp);
    return status;
}
