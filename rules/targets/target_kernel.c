#include "rules/common/breaches.h"
#include "targets/kernels.h"

/* For one operator version: the finding for each element type, and the nodes it stands for. */
struct gaps {
    struct finding *findings[DTYPE_COUNT];
    size_t counts[DTYPE_COUNT];
};

static struct finding *report(struct lint *lint, const struct target_release *release,
                              const struct node *node, const struct kernel_gap *gap)
{
    const char *surveyed = cpu_kernels->version;
    const char *op = operator_text(lint->arena, node);
    struct finding *finding;

    if (gap->operand) {
        finding =
            lint_report(lint, at_node(node), "ONNX Runtime has no CPU kernel for %s with %s '%s'",
                        op, dtype_name(gap->dtype), gap->operand->name->text);
        finding_tensor(finding, gap->operand->name);
    } else {
        finding = lint_report(lint, at_node(node),
                              "ONNX Runtime has no CPU kernel for %s at opset %d", op, node->opset);
    }
    if (gap->offered)
        finding_help(finding, "Convert it to %s, or run it on another provider.",
                     dtype_choices_text(lint->arena, gap->offered));
    if (!same_text(release->version, surveyed))
        finding_note(finding, "the kernels are those of %s; %s may differ", surveyed,
                     release->version);
    return finding;
}

static void check_node(struct lint *lint, const struct target_release *release,
                       const struct node *node, struct gaps **by_signature)
{
    struct kernel_gap gap;

    if (!find_kernel_gap(cpu_kernels, lint->inference, node, &gap))
        return;

    struct gaps **gaps = &by_signature[node->signature - op_signatures];
    if (!*gaps)
        *gaps = NEW(lint->arena, struct gaps);
    if (!(*gaps)->counts[gap.dtype]++)
        (*gaps)->findings[gap.dtype] = report(lint, release, node, &gap);
}

static void check_target(struct lint *lint, const struct evaluation *evaluation)
{
    if (!evaluation->facts->has_kernels)
        return;

    struct gaps **gaps = NEW_ARRAY(lint->arena, struct gaps *, op_signature_count);
    for (size_t g = 0; g < evaluation->n_graphs; g++)
        for (uint32_t i = 0; i < evaluation->graphs[g]->n_nodes; i++)
            check_node(lint, evaluation->release, evaluation->graphs[g]->nodes[i], gaps);
    for (size_t i = 0; i < op_signature_count; i++)
        for (size_t dtype = 0; gaps[i] && dtype < DTYPE_COUNT; dtype++)
            if (gaps[i]->counts[dtype] > 1)
                finding_note(gaps[i]->findings[dtype], "the model has %zu such nodes",
                             gaps[i]->counts[dtype]);
}

static void check_model(struct lint *lint)
{
    each_evaluation(lint, check_target);
}

const struct rule rule_target_kernel = {
    .name = "target-kernel",
    .severity = SEVERITY_WARNING,
    .summary =
        "With --target onnxruntime: the CPU provider has no kernel for a legal operator and type.",
    .why = "Creating a session fails with NOT_IMPLEMENTED, unless another provider takes the node.",
    .help = "Export at a recent opset, write the step in other operators, or run it on another "
            "provider.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (double[1,1,4] x, double[1,1,2] w) => (double[1,1,3] y) {\n"
               "    y = Conv(x, w)\n"
               "}\n",
    .example_options = "--target onnxruntime",
    .check_model = check_model,
};
