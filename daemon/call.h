/* One request, and its reply. */
#pragma once

#include "daemon/session.h"
#include "service/heap.h"
#include "service/protocol.h"

/* A request that awaits its one reply. It may be copied, to be answered later. */
struct call {
    struct session *session;
    char *id; /* As JSON; NULL for a notification. Replying frees it. */
    struct batch *batch;
    size_t size; /* Of the request, in bytes. */
};

/* For an error that belongs to no request. */
#define ANONYMOUS_CALL(owner) (&(struct call){.session = (owner), .id = heap_printf("null")})

/* Gathers the replies of `n_calls` calls, which go out together after those and batch_leave. */
struct batch *batch_new(size_t n_calls);
void batch_leave(struct session *session, struct batch *batch);

void call_reply(struct call *call, const char *result, size_t length);
/* Deletes the result. */
void call_return(struct call *call, cJSON *result);
PRINTF_LIKE(3) void call_fail(struct call *call, int error, const char *format, ...);

/* The request's absolute `path`; NULL after failing the call. */
const char *call_path(struct call *call, const cJSON *params);
/* Takes a flag out of the parameters. False after failing the call. */
bool call_take_flag(struct call *call, cJSON *params, const char *key, bool fallback, bool *value);

/* What a client says that it sees. */
struct expectation {
    bool has_file, has_data;
    uint64_t device, inode;
};

/* False after failing the call. */
bool call_sees_same_file(struct call *call, const struct expectation *expected, struct stamp stamp);

static inline uv_buf_t part_of(const char *text, size_t length)
{
    return (uv_buf_t){.base = (char *)text, .len = length};
}

#define LITERAL_PART(text) part_of(text, sizeof(text) - 1)
