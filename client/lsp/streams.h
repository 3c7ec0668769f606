/* The language server on standard input and output, whether they are pipes, sockets or files. */
#pragma once

#include "client/lsp/lsp.h"

/* `options` needs no callbacks. Returns the exit status. */
int lsp_serve(struct lsp_options options);
