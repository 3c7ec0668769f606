/* What every test file uses. Each test runs in its own process and its own empty directory. */
#pragma once

#include "api/api.h"
#include "base/buffer.h"
#include "lint/rule.h"

#include <check.h>
#include <sys/stat.h>

/* Once in each file: `SUITE(flatten) { tcase_add_test(tc, ...); }`. */
#define SUITE(name)                                                                                \
    static void add_tests(TCase *tc);                                                              \
    __attribute__((constructor)) static void register_suite(void)                                  \
    {                                                                                              \
        harness_register(#name, add_tests);                                                        \
    }                                                                                              \
    static void add_tests(TCase *tc)
void harness_register(const char *name, void (*add_tests)(TCase *));

/* Runs a test once for each row of a table; `_i` is the row. */
#define ADD_TABLE(test, rows) tcase_add_loop_test(tc, test, 0, (int)ARRAY_LEN(rows))

#define assert_contains(text, part) harness_contains(__FILE__, __LINE__, text, part, true)
#define assert_lacks(text, part) harness_contains(__FILE__, __LINE__, text, part, false)
/* An empty start asks for an empty text, so that a table can say "no finding". */
#define assert_starts(text, start) harness_starts(__FILE__, __LINE__, text, start)
/* For long texts: reports the first line that differs. */
#define assert_same_lines(got, want) harness_same_lines(__FILE__, __LINE__, got, want)
void harness_contains(const char *file, int line, const char *text, const char *part, bool wanted);
void harness_starts(const char *file, int line, const char *text, const char *start);
void harness_same_lines(const char *file, int line, const char *got, const char *want);

/* Lasts for the test, and owns whatever the helpers return. */
struct arena *test_arena(void);
PRINTF_LIKE(1) const char *formatted(const char *format, ...);
const char *replaced(const char *text, char from, char to);
/* Sorts the list in place. */
const char *sorted_and_joined(const char **lines, size_t count, const char *separator);

/* Files, relative to the test's directory. Writing makes the directories on the way. */
const char *test_path(const char *name); /* Absolute. */
void write_bytes(const char *name, const void *bytes, size_t length);
void write_text(const char *name, const char *text);
/* With ' for ". */
void write_config(const char *name, const char *json);
/* Compiles a model in the text syntax, and writes it as protobuf. */
void write_model(const char *name, const char *text);
/* A node with what PyTorch records of its origin. The last three parts are optional. */
struct exported_node {
    const char *name, *op, *output;
    const char *const *inputs;
    const char *doc_string, *stack_trace, *name_scopes;
};
/* As write_model, with that node after those of the text, which cannot hold such records. */
void write_exported_model(const char *name, const char *text, const struct exported_node *node);
/* `length` may be NULL. */
const char *read_file(const char *name, size_t *length);

/* Copies a model into $ONNXLINT_SEEDS, if that is set: scripts/fuzz starts from the tests' models.
 */
void keep_seed(const char *name, const void *bytes, size_t length);

/* Puts `<ir_version: 10, opset_import: ["" : OPSET]>` before a graph. */
const char *model_at(int opset, const char *graph);

/*
 * Calls the API on a file, or on a model in the text syntax. `params` is NULL or more parameters as
 * JSON members, with ' for ": "'dims': {'N': 4}". An error gives {"error": CODE, "message": ...}.
 */
const cJSON *call_file(const char *method, const char *name, const char *params);
const cJSON *call_text(const char *method, const char *text, const char *params);
/* Compact, with ' for ". */
const char *json_line(const cJSON *item);
/* Text that must be JSON. */
const cJSON *parsed(const char *text);
/* Follows keys and indices: "runs.0.tool". */
const cJSON *json_at(const cJSON *item, const char *way);

/* A result's diagnostics, a line each: "error[rule] message". "" for none. */
const char *diagnostic_lines(const cJSON *result);
/* diagnostic_lines of `check` on a text model. */
const char *check_text(const char *text, const char *params);

/*
 * Infers a text model. Gives the facts of its outputs, "float[N,12], int64[2]", or the first error
 * of inference, "error[axis-out-of-range] axis is 4, expected -3 to 3". If there are conditions,
 * " if A and B" follows the facts.
 */
const char *infer_text(const char *text);
/*
 * The same for a few nodes. `inputs` declares inputs and, with "=", constants:
 *     infer_nodes(13, "float[N,3,4] x, int64[2] s = {0, -1}", "y = Reshape(x, s)")
 * The outputs are those of the last line of `nodes`. Other known domains are imported at their
 * newest.
 */
const char *infer_nodes(int opset, const char *inputs, const char *nodes);

int count_rules(void);
/* The rule that reports it; NULL if there is none. */
const struct rule *rule_for_fault(enum fault fault);

/* A table row for infer_nodes. `want` is the whole answer, or the start of an error. */
struct shape_case {
    int opset;
    const char *inputs, *nodes, *want;
};
void assert_shape_case(const struct shape_case *row);

struct run {
    int status; /* The exit status, or 128 plus the signal. */
    const char *out, *err;
};
/* Runs a shell command, with the built programs first on the PATH and no user's daemon in reach. */
PRINTF_LIKE(1) struct run run_shell(const char *format, ...);
/* The same, for a command that must succeed. */
PRINTF_LIKE(1) void shell(const char *format, ...);
