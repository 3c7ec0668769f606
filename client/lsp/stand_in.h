/*
 * Neovim reads the whole of a file each time that diagnostics are published on it, and freezes
 * meanwhile. So a large model's diagnostics go on a small text file that stands in for it.
 */
#pragma once

#include "client/lsp/known_model.h"

enum { LARGEST_DIRECT_MODEL = 2 << 20 };

/* If true, model->stand_in is set. */
bool stand_in_is_used(struct known_model *model);
void stand_in_write(const struct known_model *model, const char *text);
/* Does nothing if it has none. */
void stand_in_remove(struct known_model *model);
/* Once each has been removed. */
void stand_ins_close(struct lsp *lsp);
