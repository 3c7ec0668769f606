/* Taking a model's external data along to another directory. */
#pragma once

#include "fix/fixer.h"

/*
 * Copies each data file of fixer->model that is not beside `output` already. No file is replaced:
 * if another has the name, the copy gets a new one and the model is edited to match. Unless
 * `*is_kept` by then, the copies are removed again when fixer->result_arena is reset.
 */
void carry_data_files(struct fixer *fixer, const char *output, const bool *is_kept);
