#include "client/report.h"

#include <unistd.h>

static int run(struct invocation *call)
{
    json_add_text(call->params, "syntax", call->format);
    json_add_bool(call->params, "weights", option_given(call, "weights"));
    json_add_bool(call->params, "terminal", isatty(STDOUT_FILENO));
    onnxlint_set_stream(call->lint, stdout);

    const cJSON *outline = report_ask(call, "print");
    const char *omitted = json_get_text(outline, "omitted");
    if (omitted)
        complain("the text syntax has no place for the model's %s; --format pbtxt shows more",
                 omitted);
    report_faults(call);
    return report_status(outline);
}

static const struct option_spec options[] = {
    {"weights", NULL, "Print every element, so that the text reads back as the model", 0},
    {0},
};

const struct command command_print = {
    .name = "print",
    .operands = "MODEL",
    .summary = "Show a model as text, with the shape of every tensor",
    .description = "The text is in ONNX's text syntax, with inferred shapes in comments and large "
                   "weights left out. pbtxt is protobuf's text format.",
    .min_operands = 1,
    .max_operands = 1,
    .groups = OPTIONS_SIZES | OPTIONS_DAEMON,
    .formats = WORDS("text", "pbtxt"),
    .options = options,
    .run = run,
};
