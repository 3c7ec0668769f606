/* Two models of which one is the other in another precision. */
#include "diff/differ.h"
#include "format/compare.h"

enum { MOST_STEPS = 4 };

bool node_converts(const struct node *node)
{
    return node && (node_has(node, OP_CAST) ||
                    (node->op->signature && ends_with(node->op->type->text, "uantizeLinear")));
}

/* What a Cast, or a node that quantises or undoes that, made the value from; else NULL. */
static const struct value *unconverted(const struct value *value)
{
    return node_converts(value->producer) ? node_input(value->producer, 0) : NULL;
}

static bool is_quantised(const struct model *model)
{
    for (uint32_t i = 0; i < model->n_op_types; i++)
        if (model->op_type_traits[i] & OP_QUANTISED ||
            name_is(model->op_types[i], "DynamicQuantizeLinear"))
            return true;
    return false;
}

/* The floating type that most of its stored bytes have. */
static enum dtype precision_of(const struct model *model)
{
    uint64_t bytes[DTYPE_COUNT] = {0};
    enum dtype most = DTYPE_UNKNOWN;

    for (uint32_t i = 0; i < model->n_tensors; i++) {
        enum dtype dtype = model->tensors[i]->dtype;

        bytes[dtype] += dtype_is_float(dtype) ? model->tensors[i]->length : 0;
        most = bytes[dtype] > bytes[most] ? dtype : most;
    }
    return most;
}

bool is_conversion(const struct model *a, const struct model *b)
{
    return is_quantised(a) != is_quantised(b) ||
           (precision_of(a) && precision_of(b) && precision_of(a) != precision_of(b));
}

/* The input that is no weight, if the second node is the first with its weight in blocks; else -1.
 */
static int blocked_form(const struct node *real, const struct node *blocked)
{
    if (node_is(real, "MatMul") && name_is(blocked->op->type, "MatMulNBits"))
        return node_input(blocked, 5) ? -1 : 0; /* A bias does more. */
    return node_is(real, "Gather") && name_is(blocked->op->type, "GatherBlockQuantized") ? 1 : -1;
}

const struct node *blocked_counterpart(const struct differ *differ, const struct node *node,
                                       bool is_in_b)
{
    const struct value **values =
        is_in_b ? differ->matching->value_in_a : differ->matching->value_in_b;
    const struct value *output = node_output(node, 0), *same = output ? values[output->id] : NULL;
    const struct node *other = same ? same->producer : NULL;
    int slot = other ? MAX(blocked_form(node, other), blocked_form(other, node)) : -1;
    const struct value *operand = slot < 0 ? NULL : node_input(node, (uint32_t)slot);

    return operand && values[operand->id] == node_input(other, (uint32_t)slot) ? other : NULL;
}

bool only_serves_conversion(const struct value *value)
{
    for (uint32_t i = 0; i < value->n_uses; i++) {
        const struct node *reader = value->uses[i].node;

        if (!node_has(reader, OP_QUANTISED) && !ends_with(reader->op->type->text, "Integer") &&
            !ends_with(value->name->text, "_scale"))
            return false;
    }
    return value->n_uses;
}

bool differ_by_conversion(const struct differ *differ, const struct value *a, const struct value *b)
{
    const struct value *x = a;

    for (int i = 0; x && i < MOST_STEPS; i++, x = unconverted(x)) {
        const struct value *y = b;

        for (int k = 0; y && k < MOST_STEPS; k++, y = unconverted(y))
            if (differ->matching->value_in_b[x->id] == y ||
                (i + k && value_tensor(x) && value_tensor(y) &&
                 tensors_have_one_shape(value_tensor(x), value_tensor(y))))
                return true;
    }
    return false;
}
