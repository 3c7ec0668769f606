/* Running the client on a hostile model, with caps on its memory and processor time. */
#pragma once

#include "harness.h"

/* A process that passes a cap is killed, or says "out of memory". */
struct run run_capped(const char *arguments);
/* Every command ends by itself, with a result or a refusal. */
void assert_commands_end(const char *model);

/* `count` copies of `pattern`, with each # replaced by the copy's number and each + by the next. */
const char *repeated(const char *pattern, int count);
