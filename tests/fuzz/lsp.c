/* The language server, fed an editor's messages: one a line, or else as a raw stream. */
#include "client/lsp/lsp.h"
#include "libfuzzer.h"
#include "scratch.h"

#include <stdio.h>
#include <stdlib.h>

static void check_message(void *unused, const char *bytes, size_t length)
{
    char *rest;
    size_t promised = strtoul(bytes + strlen("Content-Length:"), &rest, 10);
    const char *body = rest + strlen("\r\n\r\n");
    cJSON *message =
        promised == length - (size_t)(body - bytes) ? json_parse(body, promised, NULL) : NULL;

    (void)unused;
    if (!message)
        abort();
    cJSON_Delete(message);
}

static void stop_loop(void *loop)
{
    uv_stop(loop);
}

static void feed_message(struct lsp *lsp, const char *body, size_t length)
{
    char header[64];

    lsp_feed(lsp, header,
             (size_t)snprintf(header, sizeof header, "Content-Length: %zu\r\n\r\n", length));
    lsp_feed(lsp, body, length);
}

/* A mutation would seldom get a message's length right, or the opening of a session. */
static void feed_lines(struct lsp *lsp, const char *text, size_t size)
{
    static const char opening[] = "{\"id\":0,\"method\":\"initialize\"}";

    if (!memmem(text, size, "initialize", strlen("initialize")))
        feed_message(lsp, opening, strlen(opening));
    for (size_t at = 0, length; at < size; at += length + 1) {
        const char *end = memchr(text + at, '\n', size - at);

        length = end ? (size_t)(end - text) - at : size - at;
        feed_message(lsp, text + at, length);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    uv_loop_t *loop = uv_default_loop();
    struct lsp *lsp = lsp_new(loop, &(struct lsp_options){.no_daemon = true,
                                                          .never_watches = true,
                                                          .mount = scratch_enter(),
                                                          .send = check_message,
                                                          .on_end = stop_loop,
                                                          .data = loop});
    if (size && *text == '{') {
        feed_lines(lsp, text, size);
    } else if (size) {
        lsp_feed(lsp, text, size / 2);
        lsp_feed(lsp, text + size / 2, size - size / 2);
    }
    lsp_end_input(lsp);
    uv_run(loop, UV_RUN_DEFAULT);
    lsp_close(lsp);
    uv_run(loop, UV_RUN_DEFAULT);
    lsp_free(lsp);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    return mutate_in_place(mutate_json, data, size, most, seed);
}
