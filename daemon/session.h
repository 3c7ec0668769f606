/* One client's conversation, over any transport: its state, and the way out. */
#pragma once

#include "daemon/state.h"
#include "service/bounds.h"
#include "service/inbox.h"

/* None of these may free the session. Only `send` is required. */
struct transport {
    /* One message. The bytes last only for the call. */
    void (*send)(void *data, const uv_buf_t *parts, unsigned n_parts);
    /* How many bytes have been sent and not yet taken. */
    size_t (*backlog)(void *data);
    /* session_wants_input or session_is_over may have changed. */
    void (*on_change)(void *data);
    void *data;
};

struct session {
    struct service *service;
    struct transport transport;
    void (*on_room)(struct session *session); /* Call it when a request has been answered late. */
    LIST_ENTRY(session) link;

    struct inbox input;
    bool is_skipping; /* The rest of a line that is too long. */
    bool has_input_ended, is_running, is_dropped;
    size_t asked_backlog;      /* The part of the backlog that the client asked for. */
    size_t last_backlog;       /* After the latest message. */
    uint64_t reading_until_ms; /* It counts as reading, having taken some of the backlog. */

    TAILQ_HEAD(, analysis) analyses;
    size_t n_analyses;
    char *subscriptions[LIMIT_SUBSCRIPTIONS];
    struct root *held_roots[LIMIT_SUBSCRIPTIONS];
    size_t n_subscriptions, n_held_roots;
};

size_t session_backlog(const struct session *session);
/* Calls the transport's `on_change`. */
void session_announce(const struct session *session);

/* For the methods: sends what the client asked for. */
void session_send(struct session *session, const uv_buf_t *parts, unsigned n_parts);
/* Sends news, or drops a client that has left too much of it unread. */
void session_notify(struct session *session, const uv_buf_t *parts, unsigned n_parts);
