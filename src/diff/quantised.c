/* Finds the integers that stand for a weight in the other model, and gives their error. */
#include "diff/differ.h"
#include "format/payload.h"

enum { MOST_SCALES = 1 << 25 };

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

static uint8_t *bytes_of(struct arena *arena, const struct tensor *tensor)
{
    size_t size = ((size_t)tensor->count + 15) / 16 * 16;
    uint8_t *bytes = arena_take(arena, size);

    payload_next(payload_open(arena, tensor), bytes, size);
    return bytes;
}

static bool holds_bytes(const struct tensor *tensor, int64_t n_rows, int64_t row_bytes)
{
    int64_t count;

    return tensor && tensor->is_readable && tensor->dtype == DTYPE_UINT8 &&
           checked_mul(n_rows, row_bytes, &count) && tensor->count == count;
}

/* They are floats, or packed as the weights are with each row starting a byte, or else the middle.
 */
static bool read_block_zeros(struct arena *arena, const struct node *node, struct packing *packing)
{
    const struct tensor *zero = value_tensor(node_input(node, 3));
    int64_t n_blocks = (int64_t)packing->n_blocks, count = (int64_t)packing->n_rows * n_blocks;
    int64_t row_bytes = (n_blocks * packing->bits + 7) / 8;

    if (!node_input(node, 3))
        return true;
    if (zero && dtype_is_float(zero->dtype))
        return zero->count == count && (packing->zeros = payload_reals(arena, zero, MOST_SCALES));
    if (!holds_bytes(zero, (int64_t)packing->n_rows, row_bytes))
        return false;

    const uint8_t *bytes = bytes_of(arena, zero);
    double *zeros = NEW_ARRAY(arena, double, count);
    for (int64_t i = 0; i < count; i++)
        zeros[i] =
            packed_at(bytes + i / n_blocks * row_bytes, (uint64_t)(i % n_blocks), packing->bits);
    packing->zeros = zeros;
    return true;
}

/* MatMulNBits's B for the weight [K,N]. With group indices, the blocks are not runs. */
static const struct tensor *packed_matrix(struct arena *arena, const struct tensor *real,
                                          const struct node *node, struct quantisation *q)
{
    const struct tensor *stored = value_tensor(node_input(node, 1)),
                        *scale = value_tensor(node_input(node, 2));
    int64_t bits = node_attr_int(node, "bits", 4), block = node_attr_int(node, "block_size", 0);

    if (real->rank != 2 || real->count < 1 || real->dims[0] != node_attr_int(node, "K", 0) ||
        real->dims[1] != node_attr_int(node, "N", 0) || (bits != 2 && bits != 4 && bits != 8) ||
        block < 8 || block % 8 || block > INT32_MAX || node_input(node, 4))
        return NULL;

    int64_t n_rows = real->dims[1], n_blocks = (real->dims[0] - 1) / block + 1;
    struct packing *packing = NEW(arena, struct packing);
    *packing = (struct packing){.bits = (int)bits,
                                .n_rows = (uint64_t)n_rows,
                                .n_blocks = (uint64_t)n_blocks,
                                .block = (uint64_t)block};
    if (!holds_bytes(stored, n_rows * n_blocks, block * bits / 8) || !scale ||
        scale->count != n_rows * n_blocks ||
        !(packing->scales = payload_reals(arena, scale, MOST_SCALES)) ||
        !read_block_zeros(arena, node, packing))
        return NULL;
    packing->bytes = bytes_of(arena, stored);
    *q = (struct quantisation){.packing = packing};
    return stored;
}

/* GatherBlockQuantized's table, where each element has a place of its own. */
static const struct tensor *blocked_table(struct arena *arena, const struct node *node,
                                          struct quantisation *q)
{
    const struct tensor *stored = value_tensor(node_input(node, 0)),
                        *scale = value_tensor(node_input(node, 2));
    const struct tensor *zero = value_tensor(node_input(node, 3));

    return (zero || !node_input(node, 3)) && read_quantisation(arena, stored, scale, zero, q) &&
                   stored->dtype != DTYPE_UINT8 &&
                   set_axis(q, stored, scale, node_attr_int(node, "quantize_axis", 1),
                            node_attr_int(node, "block_size", 128))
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
        const struct node *reader = weight->uses[i].node, *other = nodes[reader->id];
        const struct tensor *stored =
            other ? dequantised(differ->scratch, node_input(other, weight->uses[i].slot), q) : NULL;
        const struct node *blocked = blocked_counterpart(differ, reader, is_in_b);

        if (blocked && node_is(reader, "MatMul") && weight->uses[i].slot == 1)
            stored = packed_matrix(differ->scratch, weight->extra->initializer, blocked, q);
        else if (blocked && node_is(reader, "Gather") && weight->uses[i].slot == 0)
            stored = blocked_table(differ->scratch, blocked, q);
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

    if (!differ->result->is_conversion || !real || !dtype_is_float(real->dtype) ||
        (differ->skip_weights && !payload_is_small(real)))
        return false;

    const struct tensor *stored = counterpart(differ, weight, is_in_b, &q);
    bool is_found =
        stored && (q.packing ? real->is_readable : elements_are_comparable(real, stored));
    if (is_found) {
        const char *types[] = {tensor_type_text(differ->arena, real),
                               tensor_type_text(differ->arena, stored)};
        struct change *change =
            diff_add(differ, subject, CHANGE_CHANGED, "precision", types[is_in_b], types[!is_in_b]);

        change->tensor = real;
        change->elements = compare_quantised(differ->scratch, real, stored, &q);
        differ->result->n_compared++;
    }
    arena_reset(differ->scratch);
    return is_found;
}
