/* The course that every command on one model takes. */
#pragma once

#include "client/command.h"
#include "render/render.h"

/*
 * Calls the method on the first operand with call->params. A failure ends the program. `out` is for
 * the methods that stream text, and otherwise NULL. The result lasts as long as the program.
 */
const cJSON *report_ask(struct invocation *call, const char *method, FILE *out);
/* Shows the result's `diagnostics`, if it has any, on standard error. Returns the exit status. */
int report_faults(struct invocation *call, const cJSON *result);

/* Standard output and standard error, as the options want them. */
struct page report_page(const struct invocation *call);
/* Prints the result in the format asked for. Returns the exit status. */
int report_result(struct invocation *call, const struct page *page, const char *method,
                  const cJSON *result);
/* report_ask, then report_result. */
int report(struct invocation *call, const char *method);
