/*
 * RoBERTa, OPT and their kin number their tokens by summing a mask. How far the numbers go depends
 * on the padding, so the table they are looked up in is no condition on sizes.
 */
#include "lint/rule.h"

/* A running count of a mask, plus `offset`. */
struct positions {
    const struct node *sum;
    int64_t offset;
};

/* Steps back over nodes that change no number. A Slice drops the places of cached tokens. */
static const struct value *origin_of(const struct value *value)
{
    while (value && value->producer && !value->producer->in_cycle &&
           (node_has(value->producer, OP_CAST | OP_VIEW) || node_is(value->producer, "Slice")))
        value = node_input(value->producer, 0);
    return value;
}

static const struct node *maker_of(const struct value *value)
{
    value = origin_of(value);
    return value && value->producer && !value->producer->in_cycle ? value->producer : NULL;
}

/* Takes in the constants that are added or taken away. Gives the node before them. */
static const struct node *before_offsets(struct lint *lint, const struct node *node,
                                         int64_t *offset)
{
    while (node && (node_is(node, "Add") || node_is(node, "Sub"))) {
        uint32_t slot =
            node_is(node, "Add") && lint_fact(lint, node_input(node, 0))->contents ? 0 : 1;
        size_t count;
        const double *amount =
            fact_reals(lint->arena, lint_fact(lint, node_input(node, slot)), &count);

        if (count != 1 || !(*amount >= INT16_MIN && *amount <= INT16_MAX))
            return NULL;
        *offset += (int64_t)(node_is(node, "Sub") ? -*amount : *amount);
        node = maker_of(node_input(node, !slot));
    }
    return node;
}

/* A running sum that is multiplied by what it sums is a count, with the padding set to 0. */
static bool trace(struct lint *lint, const struct value *indices, struct positions *found)
{
    const struct node *product = before_offsets(lint, maker_of(indices), &found->offset);

    for (uint32_t slot = 0; slot < 2 && product && node_is(product, "Mul"); slot++) {
        int64_t offset = found->offset;
        const struct node *sum = before_offsets(lint, maker_of(node_input(product, slot)), &offset);

        if (!sum || !node_is(sum, "CumSum") ||
            origin_of(node_input(sum, 0)) != origin_of(node_input(product, !slot)))
            continue;

        const struct value *mask = origin_of(node_input(sum, 0));
        *found = (struct positions){sum, offset};
        return lint_fact(lint, node_input(sum, 0))->rank == 2 && !lint_fact(lint, mask)->contents &&
               (mask->extra->input || lint_fact(lint, mask)->dtype == DTYPE_BOOL);
    }
    return false;
}

static void check_node(struct lint *lint, const struct node *node)
{
    const struct fact *table = lint_fact(lint, node_input(node, 0));
    const struct fact *result = lint_fact(lint, node_output(node, 0));
    struct positions positions = {0};

    if (table->rank != 2 || !fact_tensor(table) || !dim_is_const(table->dims[0]) ||
        result->rank < 1 || !dim_same(result->dims[result->rank - 1], table->dims[1]) ||
        !trace(lint, node_input(node, 1), &positions))
        return;

    int64_t rows = table->dims[0].constant, most = rows - 1 - positions.offset;
    struct dim length = lint_fact(lint, node_input(positions.sum, 0))->dims[1];
    struct dim fits = dim_le(lint->pool, length, dim_const(most));
    if (dim_is(fits, 1) || !dim_is_known(fits))
        return;

    struct finding *finding = lint_report(lint, at_node(node),
                                          "the sequence has length %s, but at most %" PRId64
                                          " of its tokens can be other than padding",
                                          dim_text(lint->pool, length), most);
    finding_tensor(finding, node_input(node, 0)->name);
    finding_note(finding, "%s numbers them from %" PRId64 ", and '%s' has %" PRId64 " rows",
                 node_label(lint->arena, positions.sum), positions.offset + 1,
                 node_input(node, 0)->name->text, rows);
    finding_help(finding, "Truncate inputs to %" PRId64 " tokens.", most);
    if (dim_is(fits, 0))
        finding->severity = SEVERITY_WARNING;
}

const struct rule rule_position_limit = {
    .name = "position-limit",
    .severity = SEVERITY_NOTE,
    .summary = "Positions that are counted from a mask can run past their table.",
    .why = "Short and padded inputs work, and a long text fails with an index out of range. At a "
           "length that works only with padding, this is a warning.",
    .help = "Truncate inputs to the number of tokens that the table allows.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (int64[batch,length] mask) => (float[batch,length,1] y)\n"
               "  <int64 axis = {1}, float[4,1] table = {0, 1, 2, 3}> {\n"
               "  count = CumSum(mask, axis)\n"
               "  positions = Mul(count, mask)\n"
               "  y = Gather(table, positions)\n"
               "}\n",
    .check_node = check_node,
    .ops = WORDS("Gather"),
};
