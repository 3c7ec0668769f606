/* A session's life, and the way in: from bytes to lines of JSON-RPC. */
#pragma once

#include "daemon/session.h"

struct session *session_new(struct service *service, const struct transport *transport);
/* Cancels what it has asked for. Nothing more is sent. */
void session_free(struct session *session);

/* Any part of the stream. Replies may be sent at once, or later from the loop. */
void session_feed(struct session *session, const char *bytes, size_t length);
void session_end_input(struct session *session);
/* Goes on with the input that was held back. Call it when the backlog has shrunk. */
void session_resume(struct session *session);

bool session_wants_input(const struct session *session);
/* Nothing more will be sent; with `is_dropped`, the backlog is to be thrown away too. */
bool session_is_over(const struct session *session);
