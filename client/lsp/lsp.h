/* The language server, apart from its input and output. docs/editors.md says what it does. */
#pragma once

#include "client/lsp/options.h"

#include <uv.h>

struct lsp *lsp_new(uv_loop_t *loop, const struct lsp_options *options);
/* Any part of the stream. Messages may be sent at once, or later from the loop. */
void lsp_feed(struct lsp *lsp, const char *bytes, size_t length);
void lsp_end_input(struct lsp *lsp);

/* Cancels all work and sends nothing more. */
void lsp_close(struct lsp *lsp);
/* After the loop has run dry. Returns the exit status: 0 only if the editor asked to shut down. */
int lsp_free(struct lsp *lsp);
