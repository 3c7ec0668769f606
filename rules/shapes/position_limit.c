/*
 * RoBERTa, OPT and their kin number their tokens by summing a mask. How far the numbers go depends
 * on the padding, so the table they are looked up in is no condition on sizes.
 */
#include "lint/rule.h"

enum { MOST_STEPS = 12 };

/* A running count of a mask, plus `offset`. */
struct positions {
    const struct node *sum;
    int64_t offset;
};

static const struct value *before_casts(const struct value *value)
{
    for (int i = 0; i < MOST_STEPS && value && value->producer && node_is(value->producer, "Cast");
         i++)
        value = node_input(value->producer, 0);
    return value;
}

static bool is_mask(const struct lint *lint, const struct value *value)
{
    const struct value *source = before_casts(value);
    const struct fact *fact = lint_fact(lint, source);

    return fact->rank == 2 && !fact->contents &&
           (fact->dtype == DTYPE_BOOL || (source->input && strstr(source->name->text, "mask")));
}

/* Takes in the constant that an Add or a Sub has as its second operand. */
static bool add_offset(struct lint *lint, const struct node *node, int64_t *offset)
{
    size_t count;
    const double *amount = fact_reals(lint->arena, lint_fact(lint, node_input(node, 1)), &count);

    if (count != 1 || !(*amount >= INT16_MIN && *amount <= INT16_MAX))
        return false;
    *offset += (int64_t)(node_is(node, "Sub") ? -*amount : *amount);
    return true;
}

static bool trace(struct lint *lint, const struct value *value, struct positions *found)
{
    const struct value *factor = NULL;

    for (int i = 0; i < MOST_STEPS && value && value->producer; i++) {
        const struct node *node = value->producer;

        value = node_input(node, 0);
        if (node_is(node, "CumSum")) {
            found->sum = node;
            return is_mask(lint, value) && factor == before_casts(value);
        }
        if (node_is(node, "Mul") && !factor)
            factor = before_casts(node_input(node, 1));
        else if (node_is(node, "Add") || node_is(node, "Sub"))
            value = !factor && add_offset(lint, node, &found->offset) ? value : NULL;
        else if (word_index(WORDS("Cast", "Reshape", "Slice"), node->op_type->text) < 0)
            return false;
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
