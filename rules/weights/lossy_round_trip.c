#include "rules/common/casts.h"

/* The bits of a number that the type keeps; 0 for a type that is passed through on purpose. */
static int precision_of(enum dtype dtype)
{
    return dtype == DTYPE_FLOAT16 ? 11 : dtype == DTYPE_BFLOAT16 ? 8 : 0;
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
        if (!use_casts(&between->uses[i]) ||
            cast_of(lint, between->uses[i].node).to != narrowing.from)
            return;

    struct arena *arena = lint->arena;
    struct finding *finding = lint_report(
        lint, at_node(node), "%s narrows '%s' from %s to %s, only for %s to widen it again",
        node_label(arena, node), node->input_names[0]->text, dtype_name(narrowing.from),
        dtype_name(narrowing.to), node_label(arena, between->uses->node));
    finding_tensor(finding, node->input_names[0]);
    if (dtype_is_integer(narrowing.from)) {
        finding->severity = SEVERITY_WARNING;
        finding_note(finding, "integers beyond %d do not come back the same", 1 << precision);
    }
}

const struct rule rule_lossy_round_trip = {
    .name = "lossy-round-trip",
    .severity = SEVERITY_NOTE,
    .summary = "A tensor is cast to float16 or bfloat16 and straight back. For integers, this is a "
               "warning.",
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
};
