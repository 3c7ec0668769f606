#include "rules/common/size_range.h"
#include "rules/common/sizes.h"

static void check_model(struct lint *lint)
{
    struct sizes *sizes = lint->settings->sizes.n_dims ? lint_sizes(lint) : NULL;

    if (sizes && !sizes->conflict.count)
        lint_check_ranges(lint, sizes, &lint->settings->sizes, "the range");
}

const struct rule rule_size_range = {
    .name = "size-range",
    .severity = SEVERITY_ERROR,
    .summary = "A range given with --dim holds a size at which the model fails, or is not proved.",
    .why =
        "A service or an optimisation profile that promises the whole range fails on some inputs.",
    .help = "Narrow the range, or round each input to a size that works before feeding it.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[1,3,height,8] x) => (float[1,12,?,4] y) {\n"
               "  y = SpaceToDepth<blocksize = 2>(x)\n"
               "}\n",
    .example_options = "--dim height=320..1280",
    .check_model = check_model,
};
