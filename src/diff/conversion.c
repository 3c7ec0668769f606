/* Two models of which one is the other in another precision. */
#include "diff/differ.h"
#include "format/compare.h"
#include "format/payload.h"

enum { MOST_SCALES = 1 << 22, MOST_STEPS = 4 };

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
        if (op_traits(model->op_types[i]->text) & OP_QUANTISED ||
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

static bool read_quantisation(struct arena *arena, const struct tensor *stored,
                              const struct tensor *scale, const struct tensor *zero,
                              struct quantisation *out)
{
    *out = (struct quantisation){.run = 1, .size = 1, .block = 0};
    if (!stored || !scale || !stored->is_readable || stored->count < 1 ||
        (zero && zero->count != scale->count))
        return false;
    out->scales = payload_reals(arena, scale, MOST_SCALES);
    out->zeros = zero ? payload_reals(arena, zero, MOST_SCALES) : NULL;
    return out->scales && (out->zeros || !zero);
}

static bool set_axis(struct quantisation *q, const struct tensor *stored,
                     const struct tensor *scale, int64_t axis, int64_t block)
{
    axis += axis < 0 ? stored->rank : 0;
    if (scale->count == 1)
        return true;
    if (axis < 0 || axis >= stored->rank || block < 0)
        return false;
    q->size = (uint64_t)stored->dims[axis];
    q->block = (uint64_t)block;
    for (int i = (int)axis + 1; i < stored->rank; i++)
        q->run *= (uint64_t)stored->dims[i];
    return (uint64_t)scale->count ==
           (block ? (uint64_t)stored->count / q->size * ((q->size - 1) / q->block + 1) : q->size);
}

/* The integers that stand for a weight in the other model, with how to read them; else NULL. */
static const struct tensor *dequantised(struct arena *arena, const struct value *value,
                                        struct quantisation *q)
{
    const struct node *node = value ? value->producer : NULL;

    if (!node || !name_is(node->op->type, "DequantizeLinear") || !node->op->signature)
        return NULL;

    const struct tensor *stored = value_tensor(node_input(node, 0)),
                        *scale = value_tensor(node_input(node, 1));
    const struct tensor *zero = value_tensor(node_input(node, 2));
    return (zero || !node_input(node, 2)) && read_quantisation(arena, stored, scale, zero, q) &&
                   set_axis(q, stored, scale, node_attr_int(node, "axis", 1),
                            node_attr_int(node, "block_size", 0))
               ? stored
               : NULL;
}

static const struct tensor *tensor_named(const struct model *model, const struct name *stem,
                                         const char *ending)
{
    return value_tensor(
        model_find_value(model, arena_printf(model->arena, "%s%s", stem->text, ending)));
}

/* In operator form the nodes that read it change too, and only ONNX Runtime's names tie them. */
static const struct tensor *quantised_namesake(struct arena *arena, const struct model *model,
                                               const struct name *name, struct quantisation *q)
{
    const struct tensor *stored = tensor_named(model, name, "_quantized"),
                        *scale = tensor_named(model, name, "_scale");

    scale = scale ? scale : tensor_named(model, name, "_quantized_scale");
    return stored && scale &&
                   read_quantisation(arena, stored, scale, tensor_named(model, name, "_zero_point"),
                                     q) &&
                   set_axis(q, stored, scale,
                            stored->rank == 2 && stored->dims[1] == scale->count ? 1 : 0, 0)
               ? stored
               : NULL;
}

static const struct tensor *counterpart(struct differ *differ, const struct value *weight,
                                        bool is_in_b, struct quantisation *q)
{
    const struct node **nodes = is_in_b ? differ->matching->node_in_a : differ->matching->node_in_b;

    for (uint32_t i = 0; i < weight->n_uses; i++) {
        const struct node *other = nodes[weight->uses[i].node->id];
        const struct tensor *stored =
            other ? dequantised(differ->scratch, node_input(other, weight->uses[i].slot), q) : NULL;

        if (stored)
            return stored;
    }
    return quantised_namesake(differ->scratch, is_in_b ? differ->a : differ->b, weight->name, q);
}

bool diff_quantised(struct differ *differ, struct subject subject, const struct value *weight,
                    bool is_in_b)
{
    const struct tensor *real = weight->extra->initializer;
    struct quantisation q;

    if (!differ->result->is_conversion || !real || !dtype_is_float(real->dtype))
        return false;

    const struct tensor *stored = counterpart(differ, weight, is_in_b, &q);
    bool is_found = stored && elements_are_comparable(real, stored);
    if (is_found && (!differ->skip_weights || payload_is_small(real))) {
        const char *types[] = {tensor_type_text(differ->arena, real),
                               tensor_type_text(differ->arena, stored)};
        struct change *change =
            diff_add(differ, subject, CHANGE_CHANGED, "precision", types[is_in_b], types[!is_in_b]);

        change->tensor = real;
        change->elements = compare_quantised(differ->scratch, real, stored, &q);
        differ->result->n_compared++;
    } else {
        is_found = false;
    }
    arena_reset(differ->scratch);
    return is_found;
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
