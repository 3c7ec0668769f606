/* What the clients of one daemon may ask of it. docs/daemon.md lists them. */
#pragma once

enum {
    LIMIT_REQUEST_BYTES = 4 << 20,
    LIMIT_BATCH = 256,
    LIMIT_CONNECTIONS = 512,
    LIMIT_QUEUED_REQUESTS = 4096,
    LIMIT_QUEUED_BYTES = 64 << 20,
    LIMIT_SUBSCRIPTIONS = 64, /* On one connection. */
    /* Past either of these, a connection is not read until it has caught up. */
    LIMIT_OPEN_REQUESTS = 256,
    LIMIT_UNREAD_REPLIES = 1 << 20,
    /* A subscriber is dropped past these many bytes: if it has stopped reading, and if not. */
    LIMIT_UNREAD_NOTIFICATIONS = 8 << 20,
    LIMIT_LAGGING_NOTIFICATIONS = 64 << 20,

    LIMIT_RUNNING_HOOKS = 4,
    LIMIT_WAITING_HOOKS = 16384,
    LIMIT_HOOK_SECONDS = 600,
};
