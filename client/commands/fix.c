#include "client/report.h"

static const struct option_spec options[] = {
    {"output", "FILE", "Write the repaired model here", 'o'},
    {"in-place", NULL, "Replace the model with the repaired one", 0},
    {"dry-run", NULL, "List the changes, and write nothing", 'n'},
    {"unsafe", NULL, "Also make the repairs that may change a result", 0},
    {"simplify", NULL, "Fold shape arithmetic and constants; drop no-ops and repeats", 0},
    {"fp16", NULL, "Convert to float16, but for the interface and risky nodes", 0},
    {"opset", "N", "Convert to that ai.onnx opset", 0},
    {"inputs", "A,B", "Start the graph at these tensors", 0},
    {"outputs", "C,D", "End the graph at these tensors", 0},
    {"rename", "OLD=NEW", "Rename a tensor; repeatable", 0},
    {"metadata", "KEY=VALUE", "Set an entry of the model's metadata; repeatable", 0},
    {"infer-shapes", NULL, "Declare the inferred type and shape of every tensor", 0},
    {"expose", "TENSOR", "Make a tensor an output: a name or a glob; repeatable", 0},
    {"name-nodes", NULL, "Give every node a unique name", 0},
    {"safe-names", NULL, "Make every name safe to use as a file name", 0},
    {"strip-docs", NULL, "Remove doc strings and stack traces", 0},
    {"all", NULL, "List every change, however many are alike", 0},
    {0},
};

static int run(struct invocation *call)
{
    cJSON *params = call->params;
    const char *output = option_value(call, "output");
    bool is_in_place = option_given(call, "in-place");

    if (output ? is_in_place : !is_in_place && !option_given(call, "dry-run"))
        usage_error(call, "fix needs either -o FILE or --in-place");
    if (output && same_text(output, "-"))
        usage_error(call, "fix writes to a file, not to standard output");
    if (output)
        json_add_path(params, "output", output);
    json_add_bool(params, "in_place", is_in_place);
    json_add_bool(params, "dry_run", option_given(call, "dry-run"));
    json_add_bool(params, "infer_shapes", option_given(call, "infer-shapes"));
    json_add_bool(params, "name_nodes", option_given(call, "name-nodes"));
    json_add_bool(params, "safe_names", option_given(call, "safe-names"));
    json_add_bool(params, "strip_docs", option_given(call, "strip-docs"));
    json_add_bool(params, "unsafe", option_given(call, "unsafe"));
    json_add_bool(params, "simplify", option_given(call, "simplify"));
    json_add_bool(params, "fp16", option_given(call, "fp16"));
    if (option_given(call, "opset"))
        json_add_int(params, "opset", option_int(call, "opset", 0, 1, INT32_MAX));
    option_pass_words(call, "inputs", "inputs");
    option_pass_words(call, "outputs", "outputs");
    option_pass_pairs(call, "rename", "OLD=NEW");
    option_pass_pairs(call, "metadata", "KEY=VALUE");
    option_pass_values(call, "expose", "expose");
    return report(call, "fix");
}

const struct command command_fix = {
    .name = "fix",
    .operands = "MODEL",
    .summary = "Write a repaired copy of a model",
    .description =
        "It mends the findings that check marks as fixable, which never changes what the model "
        "computes. Numbers in --dim and --input-shape make axes fixed, and names in --input-shape "
        "make them dynamic. --target mends what that target refuses. Nothing is written if "
        "the result has an error that the model did not. The exit status is 1 then, and "
        "when errors are left.",
    .min_operands = 1,
    .max_operands = 1,
    .groups = OPTIONS_SIZES | OPTIONS_RULES | OPTIONS_DAEMON,
    .formats = WORDS("text", "json"),
    .options = options,
    .takes_axis_names = true,
    .run = run,
};
