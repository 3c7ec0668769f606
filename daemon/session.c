#include "daemon/session.h"

#include "daemon/log.h"

enum { READING_MS = 5000 };

size_t session_backlog(const struct session *session)
{
    return session->transport.backlog ? session->transport.backlog(session->transport.data) : 0;
}

void session_announce(const struct session *session)
{
    if (session->transport.on_change)
        session->transport.on_change(session->transport.data);
}

/* Takes note of what the client has read since the last message. */
static size_t review_backlog(struct session *session)
{
    size_t unread = session_backlog(session);

    if (unread < session->last_backlog)
        session->reading_until_ms = uv_now(session->service->loop) + READING_MS;
    session->asked_backlog = MIN(session->asked_backlog, unread);
    return unread;
}

static void transmit(struct session *session, const uv_buf_t *parts, unsigned n_parts)
{
    if (!session->is_dropped)
        session->transport.send(session->transport.data, parts, n_parts);
    session->last_backlog = session_backlog(session);
}

void session_send(struct session *session, const uv_buf_t *parts, unsigned n_parts)
{
    size_t before = review_backlog(session);

    transmit(session, parts, n_parts);
    session->asked_backlog += MAX(session->last_backlog, before) - before;
}

void session_notify(struct session *session, const uv_buf_t *parts, unsigned n_parts)
{
    size_t unread = review_backlog(session);
    bool is_reading = uv_now(session->service->loop) < session->reading_until_ms;
    size_t limit = is_reading ? LIMIT_LAGGING_NOTIFICATIONS : LIMIT_UNREAD_NOTIFICATIONS;

    if (!session->is_dropped && unread - session->asked_backlog > limit) {
        log_line("dropped a subscriber that left %zu bytes unread", unread);
        session->is_dropped = true;
        session_announce(session);
    }
    transmit(session, parts, n_parts);
}
