/* One client's bytes, through a session of the daemon. Every reply must be one line of JSON. */
#include "base/buffer.h"
#include "daemon/intake.h"
#include "daemon/service.h"
#include "libfuzzer.h"
#include "scratch.h"

#include <stdlib.h>

struct client {
    struct arena arena;
    size_t unread;
};

static void receive(void *data, const uv_buf_t *parts, unsigned n_parts)
{
    struct client *client = data;
    struct buffer line = {.arena = &client->arena};

    for (unsigned i = 0; i < n_parts; i++)
        buffer_append(&line, parts[i].base, parts[i].len);
    if (!line.length || memchr(line.data, '\n', line.length) != line.data + line.length - 1 ||
        !json_owned(&client->arena, json_parse(line.data, line.length, NULL)))
        abort();
    client->unread += line.length;
}

/* Exaggerated, so that short inputs fill the backlog and are held back. */
static size_t backlog(void *data)
{
    return ((struct client *)data)->unread * 1024;
}

/*
 * Puts the scratch directory before each string that starts with a slash. Input that could spell a
 * way out of it is dropped.
 */
static struct buffer confined(struct arena *arena, const uint8_t *data, size_t size)
{
    struct buffer stream = {.arena = arena};

    if (memmem(data, size, "..", 2) || memmem(data, size, "\\u002", 5) ||
        memmem(data, size, "\\/", 2))
        return stream;
    for (size_t i = 0; i < size; i++) {
        if (i && data[i] == '/' && data[i - 1] == '"')
            buffer_puts(&stream, scratch_enter());
        buffer_append(&stream, &data[i], 1);
    }
    return stream;
}

static struct service *start_service(void)
{
    static const char model[] =
        "<ir_version: 8, opset_import: [\"\" : 17]>\n"
        "g (float[N,2] x, float[H,W] z) => (float[N,2] y) { y = Add(x, z) }";
    static const struct service_options options = {.cache_bytes = 1 << 14, .never_watches = true};

    scratch_enter();
    scratch_write("good.onnxtxt", model, strlen(model));
    return service_new(uv_default_loop(), &options);
}

/* Until nothing is running and no whole request is held back. */
static void catch_up(struct session *session, struct client *client)
{
    do {
        client->unread = 0;
        session_resume(session);
        while (pool_load(session->service->pool)->running)
            uv_run(session->service->loop, UV_RUN_ONCE);
    } while (client->unread);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct service *service;
    struct client client = {0};

    service = service ? service : start_service();

    /* The size decides how the stream is cut up, and whether the client hangs up early. */
    size_t piece = size % 3 ? SIZE_MAX : 1 + size % 64;
    struct buffer stream = confined(&client.arena, data, size);
    struct session *session =
        session_new(service, &(struct transport){receive, backlog, NULL, &client});

    for (size_t at = 0, length; at < stream.length; at += length) {
        length = MIN(piece, stream.length - at);
        session_feed(session, stream.data + at, length);
    }
    if (size % 5) {
        session_end_input(session);
        catch_up(session, &client);
        if (!session_is_over(session) && !session->n_subscriptions)
            abort();
    }
    session_free(session);
    while (pool_load(service->pool)->running)
        uv_run(service->loop, UV_RUN_ONCE);
    if (service->queued_bytes)
        abort();
    arena_free(&client.arena);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    return mutate_in_place(mutate_json, data, size, most, seed);
}
