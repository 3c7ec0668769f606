#include "rules/common/breaches.h"
#include "targets/kernels.h"

/* The types that models are usually converted to, if it has any; a long list helps nobody. */
static uint32_t likely_types(const struct kernel_gap *gap)
{
    uint32_t usual = dtype_is_float(gap->dtype) ? 1U << DTYPE_FLOAT
                     : gap->dtype == DTYPE_INT8 && gap->offered >> DTYPE_UINT8 & 1
                         ? 1U << DTYPE_UINT8
                         : 1U << DTYPE_INT32 | 1U << DTYPE_INT64;

    if (gap->offered & usual)
        return gap->offered & usual;
    return gap->offered >> DTYPE_FLOAT & 1 ? 1U << DTYPE_FLOAT : gap->offered;
}

static const char *type_remedy(struct arena *arena, const struct kernel_gap *gap)
{
    const struct node *node = gap->nodes[0];
    uint32_t types = likely_types(gap);

    if (gap->dtype == DTYPE_INT8 && types == 1U << DTYPE_UINT8 && node_is(node, "ConvInteger"))
        return "Quantise the weights to uint8 (weight_type=QuantType.QUInt8), or quantise "
               "statically";
    if (dtype_is_float(gap->dtype) && types == 1U << DTYPE_FLOAT)
        return "Export the model in float (model.float() in PyTorch), or cast around this node";
    return arena_printf(arena, "Cast '%s' to %s around this node",
                        kernel_gap_operand(gap, node)->name->text,
                        dtype_choices_text(arena, types));
}

static const char *remedy(struct arena *arena, const struct target *target,
                          const struct kernel_gap *gap)
{
    struct buffer text = {.arena = arena};

    if (gap->offered)
        buffer_puts(&text, type_remedy(arena, gap));
    if (gap->opset)
        buffer_printf(&text, "%s the model to opset %d or later (`fix --opset`)",
                      text.length ? ", or move" : "Move", gap->opset);
    if (!text.length)
        buffer_puts(&text, "Write the step in other operators");
    if (gap->release)
        buffer_printf(&text, ", or use %s",
                      target_release_at(arena, target, (size_t)gap->release)->label);
    return buffer_text(&text);
}

static void report(struct lint *lint, const struct target_release *release, struct kernel_gap *gap)
{
    const struct node *node = gap->nodes[0];
    const struct value *operand = kernel_gap_operand(gap, node);
    const char *form = operand ? arena_printf(lint->arena, "with %s '%s'", dtype_name(gap->dtype),
                                              operand->name->text)
                               : arena_printf(lint->arena, "at opset %d", node->op->opset);
    struct finding *finding = lint_report(lint, at_node(node), "%s has no CPU kernel for %s %s",
                                          release->label, operator_text(lint->arena, node), form);

    if (operand)
        finding_tensor(finding, operand->name);
    if (gap->n_nodes > 1)
        finding_note(finding, "the model has %zu such nodes", gap->n_nodes);
    finding_help(finding, "%s.", remedy(lint->arena, release->target, gap));
}

static void check_target(struct lint *lint, const struct evaluation *evaluation)
{
    for (size_t i = 0; i < evaluation->n_gaps; i++)
        report(lint, evaluation->release, evaluation->gaps[i]);
}

static void check_model(struct lint *lint)
{
    each_evaluation(lint, check_target);
}

const struct rule rule_target_kernel = {
    .name = "target-kernel",
    .severity = SEVERITY_ERROR,
    .summary = "With --target onnxruntime and its kin: a legal operator and type have no kernel.",
    .why = "Creating a session fails with NOT_IMPLEMENTED. For an operator that the runtime "
           "expands into others, the message names one of those.",
    .help = "Use a type or an opset that has a kernel, or write the step in other operators.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (double[1,1,4] x, double[1,1,2] w) => (double[1,1,3] y) {\n"
               "    y = Conv(x, w)\n"
               "}\n",
    .example_options = "--target onnxruntime",
    .check_model = check_model,
};
