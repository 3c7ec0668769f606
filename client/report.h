/* The course that every command on one model takes, and showing what call->lint holds. */
#pragma once

#include "client/command.h"

/*
 * Calls the method on the first operand with call->params. A failure ends the program. Returns the
 * result's outline (see engine_outline), which lasts as long as the program.
 */
const cJSON *report_ask(struct invocation *call, const char *method);
/* Prints the result in the format asked for, and its faults on standard error. */
void report_result(const struct invocation *call);
/* Only those faults. */
void report_faults(const struct invocation *call);
/* The exit status for that outline. */
int report_status(const cJSON *outline);

/* report_ask, then report_result. Returns the exit status. */
int report(struct invocation *call, const char *method);

/* Prints the `diagnostics` of a result of `check`. Any one thread at a time may call it. */
void report_findings(const struct invocation *call, const char *path, const cJSON *file);
