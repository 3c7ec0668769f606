#include "fix/fixer.h"
#include "rules/common/casts.h"

/* The bits of a number that the type keeps; 0 for a type that is passed through on purpose. */
static int precision_of(enum dtype dtype)
{
    return dtype == DTYPE_FLOAT16 ? 11 : dtype == DTYPE_BFLOAT16 ? 8 : 0;
}

/* A square or a sum that was kept in float for its size, and may still be that large. */
static bool may_overflow(struct lint *lint, const struct node *cast)
{
    const struct node *node = cast->inputs[0]->producer;

    FOR_RUNS (frame, lint, cast) {
        const struct range *range = lint_range(lint, VIEW_WHOLE, frame, cast->inputs[0]);

        if (node && node_grows(lint_ranges(lint), frame, node) &&
            extent_peak(range_known(range)) >= FP16_OVERFLOW &&
            range->beyond_half == 0) /* With a witness, fp16-overflow tells of it. */
            return true;
    }
    return false;
}

/* Casts through an integer or a boolean truncate or test, and those through 8 bits quantise. */
static void check_cast(struct lint *lint, const struct node *node)
{
    struct cast narrowing = cast_of(lint, node);
    const struct value *between = node_output(node, 0);
    int precision = precision_of(narrowing.to);

    if (!precision || dtype_table[narrowing.from].bits < 32 || !between || between->is_returned ||
        !between->n_uses || lint_fact(lint, node_input(node, 0))->contents)
        return;
    for (uint32_t i = 0; i < between->n_uses; i++)
        if (between->uses[i].slot || !node_has(between->uses[i].node, OP_CAST) ||
            cast_of(lint, between->uses[i].node).to != narrowing.from)
            return;

    struct arena *arena = lint->arena;
    struct finding *finding = lint_report(
        lint, at_node(node), "%s narrows '%s' from %s to %s, only for %s to widen it again",
        node_label(arena, node), node_input_name(node, 0)->text, dtype_name(narrowing.from),
        dtype_name(narrowing.to), node_label(arena, between->uses->node));
    finding_tensor(finding, node_input_name(node, 0));
    if (dtype_is_integer(narrowing.from)) {
        finding->severity = SEVERITY_WARNING;
        finding_note(finding, "integers beyond %d do not come back the same", 1 << precision);
    } else if (narrowing.to == DTYPE_FLOAT16 && may_overflow(lint, node)) {
        finding->severity = SEVERITY_WARNING;
        finding_note(finding, "%s can go beyond 65504, which comes back as infinity",
                     node_label(arena, node->inputs[0]->producer));
    }
}

static enum safety judge(struct lint *lint, const struct finding *finding)
{
    (void)lint;
    (void)finding;
    return REPAIR_UNSAFE;
}

static void mend(struct fixer *fixer, const struct finding *finding)
{
    const struct node *node = finding->node;
    const struct value *between = node->outputs[0];

    for (uint32_t i = 0; i < between->n_uses; i++)
        if (node_output(between->uses[i].node, 0))
            edit_replace(fixer->edit, between->uses[i].node->outputs[0], node->inputs[0]);
    fixer_log(fixer, "removed %s and the Cast back", node_label(fixer->arena, node));
    fixer_assume(fixer, "the rounding was not wanted");
}

const struct rule rule_lossy_round_trip = {
    .name = "lossy-round-trip",
    .severity = SEVERITY_NOTE,
    .summary = "A tensor is cast to float16 or bfloat16 and straight back. For integers, and for "
               "squares and sums that can overflow, this is a warning.",
    .why = "Nothing is computed in the narrow type, so the pair only loses range and precision. "
           "Mixed-precision converters leave it between two nodes that they kept in float.",
    .help = "Remove both Casts, unless the rounding is wanted.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[4] x) => (float[4] y) {\n"
               "    half = Cast<to = 10>(x)\n"
               "    y = Cast<to = 1>(half)\n"
               "}\n",
    .check_node = check_cast,
    .traits = OP_CAST,
    .repair = &(const struct repair){.judge = judge, .mend = mend},
};
