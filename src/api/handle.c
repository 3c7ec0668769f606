/* The public functions that do no work on a model: a handle's life, and its settings. */
#include "api/handle.h"

#include "base/machine.h"
#include "format/encoding.h"

#include <stdlib.h>

enum { POLL_MS = 50 };
enum { POLLS_FOR_A_LOOK = 16 }; /* A look at the clock takes longer than most rules. */

_Static_assert(ONNXLINT_HEAD_BYTES == ENCODING_HEAD_BYTES, "the header states it");

void handle_forget_result(onnxlint *lint)
{
    arena_reset(&lint->answer);
    arena_reset(&lint->analysis);
    memory_stream_free(&lint->output);
    memory_stream_free(&lint->text);
    memory_stream_free(&lint->printed);
    lint->params = lint->result = NULL;
    lint->json = NULL;
    lint->n_files = 0;
    lint->awaited = NULL;
}

const char *onnxlint_version(void)
{
    return ONNXLINT_VERSION;
}

unsigned onnxlint_classify(const char *path, const void *head, size_t size)
{
    bool is_named_so = path_may_be_model(path);

    if (!encoding_of_name(path))
        return is_named_so ? ONNXLINT_KIND_MODEL : 0;
    if (encoding_of_file(path, head ? head : "", head ? size : 0))
        return ONNXLINT_KIND_TEXT | ONNXLINT_KIND_MODEL;
    return ONNXLINT_KIND_TEXT | (is_named_so && !head ? ONNXLINT_KIND_UNSURE : 0);
}

onnxlint *onnxlint_new(void)
{
    onnxlint *lint = calloc(1, sizeof *lint);

    if (lint) {
        lint->request.cancel = &lint->is_cancelled;
        lint->error = "";
    }
    return lint;
}

void onnxlint_reset(onnxlint *lint)
{
    handle_forget_result(lint);
    arena_reset(&lint->lasting);
    lint->request.held = NULL;
    lint->is_cancelled = false;
    lint->error = "";
}

void onnxlint_free(onnxlint *lint)
{
    if (!lint)
        return;
    handle_forget_result(lint);
    arena_free(&lint->lasting);
    arena_free(&lint->analysis);
    arena_free(&lint->answer);
    free(lint);
}

void onnxlint_cancel(onnxlint *lint)
{
    lint->is_cancelled = true;
}

void onnxlint_set_threads(onnxlint *lint, int count)
{
    lint->request.scan.threads = MAX(count, 0);
}

void onnxlint_set_memory_limit(onnxlint *lint, size_t bytes)
{
    lint->request.memory = bytes;
}

void onnxlint_set_lazy(onnxlint *lint, int is_lazy)
{
    lint->request.is_lazy = is_lazy;
}

void onnxlint_set_stream(onnxlint *lint, FILE *stream)
{
    lint->stream = stream;
}

void onnxlint_on_progress(onnxlint *lint, void (*tell)(void *data, uint64_t done, uint64_t total),
                          void *data)
{
    lint->request.scan.progress = tell;
    lint->request.scan.progress_data = data;
}

void onnxlint_on_open(onnxlint *lint, void (*see)(void *data, int fd), void *data)
{
    lint->request.opened = see;
    lint->request.opened_data = data;
}

static bool ask_whether_to_stop(void *data)
{
    onnxlint *lint = data;

    if (++lint->n_polls % POLLS_FOR_A_LOOK)
        return false;

    int64_t now = now_ms();
    if (!lint->polled_ms)
        lint->polled_ms = now;
    if (now - lint->polled_ms < POLL_MS)
        return false;
    lint->polled_ms = now;
    return lint->should_stop(lint->stop_data) != 0;
}

void onnxlint_on_poll(onnxlint *lint, int (*should_stop)(void *data), void *data)
{
    lint->should_stop = should_stop;
    lint->stop_data = data;
    lint->analysis.poller = (struct poller){should_stop ? ask_whether_to_stop : NULL, lint};
}
