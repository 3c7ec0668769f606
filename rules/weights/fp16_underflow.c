#include "rules/common/half.h"

/* Among float16's normal numbers, and so safe on hardware that flushes the others. */
#define EPSILON 1e-4

static void check_cast(struct lint *lint, const struct node *node)
{
    struct cast cast = cast_of(lint, node);

    if (cast.to != DTYPE_FLOAT16 || cast.from == DTYPE_FLOAT16 || !dtype_is_float(cast.from))
        return;
    FOR_RUNS (frame, lint, node) {
        struct cast_input input = cast_input(lint, frame, node);
        const struct tensor *stored = value_tensor(input.value);
        double value = farthest_from_zero(&input.stats);

        /* A weight that has decayed to nothing is not missed. */
        if (value != 0 && fabs(value) <= FP16_VANISH &&
            (!stored || stored->count < WEIGHT_ELEMENTS))
            report_cast(lint, node, &input, arena_printf(lint->arena, "%g", value),
                        "0: float16 holds nothing between 0 and 6e-08");
    }
}

/* 0 + x is also how Python's sum() starts. A guard is added to what is never negative. */
static bool is_meant_as_guard(const struct guard *guard, const struct node *node, bool is_reached)
{
    if (!node_is(guard->node, "Add") && !node_is(guard->node, "Sum"))
        return is_reached || extent_is(guard->constant->extents[FOR_ALL], 0);
    return guard->guarded->extents[FOR_ALL].lo >= 0 ||
           (is_reached && !node_is(node, "Div") && !node_is(node, "Reciprocal"));
}

static void check_pole(struct lint *lint, const struct frame *frame, const struct node *node)
{
    struct ranges *ranges = lint_ranges(lint);
    struct pole pole;

    if (!pole_of(ranges, frame, node, &pole))
        return;

    struct guard guard = guard_before(ranges, pole.operand, true);
    struct constant constant =
        guard.node ? constant_of(lint, guard.constant) : (struct constant){0};
    if (!constant.value || constant.tensor->dtype != DTYPE_FLOAT16 || constant.tensor->count != 1)
        return;

    const struct range *operand = range_at(ranges, VIEW_WHOLE, pole.operand);
    int witness = pole_witness(ranges, VIEW_WHOLE, frame, node, true);
    if (!extent_holds(operand->extents[FOR_ALL], pole.at.lo) ||
        !is_meant_as_guard(&guard, node, witness >= 0) || !result_matters(lint, node) ||
        !is_first_report(lint, constant.value))
        return;

    struct finding *finding =
        lint_report(lint, at_constant(&constant, guard.node),
                    "float16 %s is %g, so %s no longer keeps %g away from %s",
                    constant_label(lint->arena, &constant), constant.stats.highest,
                    node_label(lint->arena, guard.node), pole.at.lo, node_label(lint->arena, node));
    if (witness >= 0)
        finding_note(finding, "'%s' gets there %s", pole.operand.value->name->text,
                     witness_text(lint, operand, witness));
    else
        finding->severity = SEVERITY_NOTE;
    if (constant.stats.highest != 0)
        finding_help(finding, "Use a bound that float16 tells from 1, such as 0.999, or compute "
                              "these nodes in float.");
    else if (guard.constant->source == guard.operand)
        finding->detail = guard.constant;
}

/* A lost guard is one, and the search for it needs the whole view. */
static bool stores_half_scalar(const struct model *model)
{
    for (uint32_t i = 0; i < model->n_tensors; i++)
        if (model->tensors[i]->dtype == DTYPE_FLOAT16 && model->tensors[i]->count == 1)
            return true;
    return false;
}

static void check_model(struct lint *lint)
{
    if (stores_half_scalar(lint->model) && lint_has_half(lint))
        each_pole(lint, check_pole);
}

static enum safety judge(struct lint *lint, const struct finding *finding)
{
    (void)lint;
    return unsafe_if(finding->detail);
}

/* The 0 may be shared with nodes that mean it, so only the guard gets another. */
static void mend(struct fixer *fixer, const struct finding *finding)
{
    const struct range *zero = finding->detail;
    const struct node *node = finding->node;

    for (uint32_t i = 0; i < node->n_inputs; i++) {
        if (node->inputs[i] != zero->source)
            continue;
        edit_set_input(fixer->edit, node, i,
                       edit_constant(fixer->edit, node->graph, "epsilon",
                                     store_reals(fixer->store, fixer->arena,
                                                 layout_as(zero->stored, DTYPE_FLOAT16),
                                                 (double[]){EPSILON})));
        fixer_log(fixer, "gave %s an epsilon of %g", node_label(fixer->arena, node), EPSILON);
        fixer_assume(fixer, "the values that it guards are far larger, unless they are 0");
    }
}

const struct rule rule_fp16_underflow = {
    .name = "fp16-underflow",
    .severity = SEVERITY_WARNING,
    .summary = "A small constant becomes 0 in float16: in a Cast, or as the epsilon or margin that "
               "guards a Div or a Log.",
    .why = "An epsilon such as 1e-12 does not survive the conversion, and a row of zeros then "
           "gives NaN. If no input is known to give that row, this is a note.",
    .help = "Use an epsilon that float16 holds, such as 1e-4, or normalise in float.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float16[4] x) => (float16[4] y)\n"
               "<float16 eps = {0}> {\n"
               "    guarded = Add(x, eps)\n"
               "    y = Log(guarded)\n"
               "}\n",
    .check_model = check_model,
    .check_node = check_cast,
    .traits = OP_CAST,
    .repair = &(const struct repair){.judge = judge, .mend = mend},
};
