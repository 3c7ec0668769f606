#include "rules/common/quantised.h"

bool is_quant_scale(const struct node *node, uint32_t slot)
{
    const struct op_formal *formal =
        node_has(node, OP_QUANTISED) ? op_input(node->op->signature, slot) : NULL;

    if (formal && formal->presence == FORMAL_VARIADIC) /* QLinearConcat's triples. */
        return slot % 3 == 0;
    return formal && strcasestr(formal->name, "scale");
}

/* Those whose operands come in triples of tensor, scale and zero point. */
static bool is_operator_form(const struct node *node)
{
    return node->op->signature && node_has(node, OP_QUANTISED) &&
           (starts_with(node->op->type->text, "QLinear") || name_is(node->op->type, "QGemm"));
}

static uint32_t result_scale_slot(const struct node *node)
{
    uint32_t slot = node->op->signature->n_inputs - 1u;

    if (name_is(node->op->type, "QLinearConcat"))
        return 0;
    while (slot && !is_quant_scale(node, slot))
        slot--;
    return slot;
}

static bool grid_at(const struct node *node, const struct value *tensor, uint32_t slot,
                    struct grid *grid)
{
    *grid = (struct grid){tensor, node_input(node, slot), node_input(node, slot + 1)};
    return grid->tensor && grid->scale;
}

bool operand_grid(const struct node *node, uint32_t index, struct grid *grid)
{
    if (name_is(node->op->type, "DequantizeLinear"))
        return !index && grid_at(node, node_input(node, 0), 1, grid);
    if (!is_operator_form(node))
        return false;

    uint32_t first =
        name_is(node->op->type, "QLinearConcat") ? 2 : name_is(node->op->type, "QLinearWhere");
    uint32_t slot = first + 3 * index + 1;
    return is_quant_scale(node, slot) && slot != result_scale_slot(node) &&
           grid_at(node, node_input(node, slot - 1), slot, grid);
}

bool result_grid(const struct node *node, struct grid *grid)
{
    if (node->op->signature && name_is(node->op->type, "QuantizeLinear"))
        return grid_at(node, node_output(node, 0), 1, grid);
    return is_operator_form(node) &&
           grid_at(node, node_output(node, 0), result_scale_slot(node), grid);
}

bool grid_scale(struct lint *lint, const struct frame *frame, const struct grid *grid,
                struct scale *scale)
{
    enum dtype dtype = lint_fact(lint, grid->tensor)->dtype;
    struct extent codes = extent_of_type(dtype);

    if (!dtype_is_integer(dtype) || dtype_table[dtype].bits < 8)
        return false;

    struct extent step = lint_range(lint, VIEW_LOCAL, frame, grid->scale)->extents[FOR_ALL];
    struct extent zero =
        grid->zero_point ? lint_range(lint, VIEW_LOCAL, frame, grid->zero_point)->extents[FOR_ALL]
                         : extent_at(0);
    *scale = (struct scale){
        step.lo, zero.lo, {(codes.lo - zero.lo) * step.lo, (codes.hi - zero.lo) * step.lo}};
    return extent_is_point(step) && extent_is_point(zero) && step.lo > 0 && isfinite(step.lo);
}

static void add_part(struct lint *lint, struct parts *parts, const struct frame *frame,
                     const struct value *value)
{
    const struct range *range = lint_range(lint, VIEW_LOCAL, frame, value);

    if (value)
        *PUSH(lint->arena, parts->items, parts->count) =
            (struct part){value, range_known(range), range->is_fixed, range->is_whole};
}

static struct parts float_parts(struct lint *lint, const struct frame *frame,
                                const struct value *value)
{
    const struct node *node = value->producer;
    struct parts parts = {0};

    while (node && !node->in_cycle && node_has(node, OP_KEEPS) && node_input(node, 0))
        node = node->inputs[0]->producer;
    if (!node || !(node_is(node, "Concat") || node_is(node, "Add") || node_is(node, "Where"))) {
        add_part(lint, &parts, frame, value);
        return parts;
    }
    parts.joint = node;
    for (uint32_t i = node_is(node, "Where"); i < node->n_inputs; i++)
        add_part(lint, &parts, frame, node->inputs[i]);
    return parts;
}

struct parts quantised_parts(struct lint *lint, const struct frame *frame, const struct node *node)
{
    const char *op = node->op->type->text;
    struct parts parts = {0};
    struct grid grid;
    struct scale scale;

    if (same_text(op, "QuantizeLinear"))
        return float_parts(lint, frame, node->inputs[0]);
    if (word_index(WORDS("QLinearSigmoid", "QLinearSoftmax"), op) >= 0)
        *PUSH(lint->arena, parts.items, parts.count) =
            (struct part){node->outputs[0], {0, 1}, false, false};
    if (word_index(WORDS("QLinearConcat", "QLinearAdd", "QLinearWhere"), op) < 0)
        return parts;
    parts.joint = node;
    for (uint32_t i = 0; operand_grid(node, i, &grid); i++) {
        const struct range *codes = lint_range(lint, VIEW_LOCAL, frame, grid.tensor);

        if (grid_scale(lint, frame, &grid, &scale))
            *PUSH(lint->arena, parts.items, parts.count) =
                (struct part){grid.tensor,
                              extent_mul(extent_add(range_known(codes), extent_at(-scale.zero)),
                                         extent_at(scale.step)),
                              codes->is_fixed, false};
    }
    return parts;
}

void each_separate_part(struct lint *lint, const struct node *node, part_check *check)
{
    struct shared_scale shared = {.node = node};

    if (!result_grid(node, &shared.grid))
        return;
    FOR_RUNS (frame, lint, node) {
        if (!grid_scale(lint, frame, &shared.grid, &shared.scale))
            continue;

        struct parts parts = quantised_parts(lint, frame, node);
        shared.frame = frame;
        shared.joint = parts.joint;
        if (parts.joint && !ends_with(parts.joint->op->type->text, "Concat"))
            return;
        for (size_t i = 0; i < parts.count; i++)
            check(lint, &shared, &parts.items[i]);
    }
}

const struct value *before_quantisation(const struct value *value)
{
    for (const char *const *op = WORDS("DequantizeLinear", "QuantizeLinear"); *op; op++)
        if (value->producer && name_is(value->producer->op->type, *op) &&
            node_input(value->producer, 0))
            value = value->producer->inputs[0];
    return value;
}
