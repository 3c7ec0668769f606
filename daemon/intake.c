#include "daemon/intake.h"

#include "daemon/analysis.h"
#include "daemon/rpc.h"

enum { KEPT_INPUT_BYTES = 32 << 10 };

struct session *session_new(struct service *service, const struct transport *transport)
{
    struct session *session = HEAP_NEW(struct session);

    session->service = service;
    session->transport = *transport;
    session->on_room = session_resume;
    TAILQ_INIT(&session->analyses);
    LIST_INSERT_HEAD(&service->sessions, session, link);
    service->n_sessions++;
    return session;
}

void session_free(struct session *session)
{
    struct service *service = session->service;

    session->is_dropped = true;
    LIST_REMOVE(session, link);
    service->n_sessions--;
    analyses_cancel(session, NULL);
    for (size_t i = 0; i < session->n_held_roots; i++) {
        session->held_roots[i]->holders--;
        roots_prune(&service->roots, session->held_roots[i]);
    }
    for (size_t i = 0; i < session->n_subscriptions; i++)
        free(session->subscriptions[i]);
    inbox_free(&session->input);
    free(session);
}

static bool can_proceed(const struct session *session)
{
    return !session->is_dropped && session->n_analyses < LIMIT_OPEN_REQUESTS &&
           session_backlog(session) < LIMIT_UNREAD_REPLIES;
}

bool session_wants_input(const struct session *session)
{
    return !session->has_input_ended && can_proceed(session);
}

bool session_is_over(const struct session *session)
{
    return session->is_dropped || (session->has_input_ended && inbox_count(&session->input) == 0 &&
                                   session->n_analyses == 0 && session->n_subscriptions == 0);
}

/* False when no whole line is left. */
static bool take_line(struct session *session)
{
    struct inbox *input = &session->input;
    const char *end = inbox_find_newline(input);
    size_t length = end ? (size_t)(end - inbox_front(input)) : inbox_count(input);

    if (length > LIMIT_REQUEST_BYTES && !session->is_skipping) {
        call_fail(ANONYMOUS_CALL(session), ONNXLINT_LIMIT,
                  "the request is longer than the limit of %d bytes", LIMIT_REQUEST_BYTES);
        session->is_skipping = true;
    }
    if (!end && !session->is_skipping && !session->has_input_ended)
        return false;
    const char *line = inbox_take(input, length + (end != NULL));
    if (session->is_skipping)
        session->is_skipping = !end;
    else
        rpc_handle(session, line, length);
    return true;
}

void session_resume(struct session *session)
{
    /* A request can be answered while its own line is being handled. */
    if (session->is_running)
        return;
    session->is_running = true;
    while (inbox_count(&session->input) > 0 && can_proceed(session) && take_line(session))
        continue;
    inbox_trim(&session->input, KEPT_INPUT_BYTES);
    session->is_running = false;
    session_announce(session);
}

void session_feed(struct session *session, const char *bytes, size_t length)
{
    inbox_add(&session->input, bytes, length);
    session_resume(session);
}

void session_end_input(struct session *session)
{
    session->has_input_ended = true;
    session_resume(session);
}
