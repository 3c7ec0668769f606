/* Which nodes are folded: those that leave the file about as small, in little memory. */
#include "fix/simplify/fold.h"

#include "base/limits.h"
#include "format/payload.h"

enum { MOST_HELD_ELEMENTS = 1 << 18 };

bool dtype_can_be_folded(enum dtype dtype)
{
    enum dtype_class class = dtype_table[dtype].class;

    return class == CLASS_FLOAT ? dtype_table[dtype].bits >= 16
                                : class != CLASS_COMPLEX && dtype_table[dtype].bits >= 8;
}

bool layout_of_fact(struct arena *arena, const struct fact *fact, struct layout *layout)
{
    if (fact->kind != TYPE_TENSOR || fact->rank < 0 || fact->rank > MOST_FOLDED_AXES)
        return false;

    int64_t *dims = NEW_ARRAY(arena, int64_t, fact->rank);
    for (int i = 0; i < fact->rank; i++) {
        if (!dim_is_const(fact->dims[i]) || fact->dims[i].constant < 0)
            return false;
        dims[i] = fact->dims[i].constant;
    }
    *layout = (struct layout){fact->dtype, fact->rank, dims};
    return true;
}

/* -1 on overflow. */
static int64_t count_of_dims(int rank, const int64_t *dims)
{
    int64_t count = 1;

    for (int i = 0; i < rank; i++)
        if (!checked_mul(count, dims[i], &count))
            return -1;
    return count;
}

const struct tensor *store_numbers(struct simplifier *s, struct layout layout,
                                   const union number *numbers)
{
    size_t count = (size_t)count_of_dims(layout.rank, layout.dims),
           width = dtype_table[layout.dtype].bits / 8;

    if (dtype_is_float(layout.dtype))
        return store_reals(s->fixer->store, s->arena, layout, &numbers->real);

    char *bytes = arena_take(s->scratch, count * width);
    for (size_t i = 0; i < count; i++)
        memcpy(bytes + i * width, &numbers[i].whole, width);
    return store_bytes(s->fixer->store, s->arena, layout, bytes);
}

void strides_of(int rank, const int64_t *dims, int64_t *strides)
{
    for (int64_t stride = 1; rank-- > 0; stride *= dims[rank])
        strides[rank] = stride;
}

int64_t *offsets_of(struct arena *arena, int rank, const int64_t *dims, int64_t first,
                    const int64_t *strides)
{
    int64_t *offsets = NEW_ARRAY(arena, int64_t, count_of_dims(rank, dims)), done = 1;

    /* What the later axes come to is repeated for each step along an earlier one. */
    offsets[0] = first;
    for (int axis = rank - 1; axis >= 0; done *= dims[axis--])
        for (int64_t i = done; i < done * dims[axis]; i++)
            offsets[i] = offsets[i - done] + strides[axis];
    return offsets;
}

void broadcast_strides(const struct tensor *operand, int rank, int64_t *strides)
{
    int64_t stride = 1;

    for (int axis = rank - 1, own = operand->rank - 1; axis >= 0; axis--, own--) {
        int64_t size = own < 0 ? 1 : operand->dims[own];

        strides[axis] = size == 1 ? 0 : stride;
        stride *= size;
    }
}

int64_t *broadcast_offsets(const struct folding *f, const struct tensor *operand)
{
    int64_t strides[MOST_FOLDED_AXES] = {0};

    broadcast_strides(operand, f->layout.rank, strides);
    return offsets_of(f->scratch, f->layout.rank, f->layout.dims, 0, strides);
}

/* NULL unless each is stored. Adds the bytes that folding would free, and tells if all are small.
 */
static const struct tensor **stored_operands(struct simplifier *s, const struct node *node,
                                             int64_t *freed, bool *are_small)
{
    for (uint32_t i = 0; i < node->n_inputs; i++)
        if (node->inputs[i] && !stored_tensor(s, node->inputs[i]))
            return NULL;

    const struct tensor **operands = NEW_ARRAY(s->arena, const struct tensor *, node->n_inputs);
    int64_t total = 0;
    for (uint32_t i = 0; i < node->n_inputs; i++) {
        const struct tensor *tensor = operands[i] = stored_tensor(s, node->inputs[i]);

        if (!tensor)
            continue;
        if (!dtype_can_be_folded(tensor->dtype) || tensor->rank > MOST_FOLDED_AXES)
            return NULL;
        total += tensor->count;
        *freed +=
            readers_of(s, node->inputs[i]) == 1 ? dtype_bytes(tensor->dtype, tensor->count) : 0;
    }
    *are_small = total <= 2 * MOST_HELD_ELEMENTS;
    return node->n_inputs && operands[0] ? operands : NULL;
}

static const struct tensor *fold_output(const struct folding *f, bool are_small)
{
    const struct tensor *result;

    if (!f->count)
        return store_bytes(f->s->fixer->store, f->s->arena, f->layout, "");
    if (node_has(f->node, OP_VIEW))
        return store_view(f->s->fixer->store, f->s->arena, f->layout, f->operands[0]);
    if ((result = fold_streaming(f)) || !are_small || f->count > MOST_HELD_ELEMENTS)
        return result;

    int64_t bytes = dtype_bytes(f->layout.dtype, f->count), *memory = &f->s->allowance->memory;
    if (bytes > *memory + SMALL_PAYLOAD)
        return NULL;
    result = fold_movement(f);
    result = result ? result : fold_arithmetic(f);
    *memory = MAX(*memory - (result ? bytes : 0), 0);
    return result;
}

bool fold_stored_operands(struct simplifier *s, const struct node *node)
{
    int64_t freed = 0, added = 0;
    bool are_small;
    struct folding f = {s, s->scratch, node,
                        .operands = stored_operands(s, node, &freed, &are_small)};

    if (!f.operands || node_is(node, "Identity"))
        return false;

    const struct tensor **results = NEW_ARRAY(s->arena, const struct tensor *, node->n_outputs);
    for (; f.output < node->n_outputs; f.output++) {
        if (!layout_of_fact(s->arena, fact_of(s, node->outputs[f.output]), &f.layout)) {
            for (uint32_t i = 0; i < node->n_inputs; i++)
                s->has_revealed |= node->inputs[i] && edit_is_new(s->edit, node->inputs[i]);
            return false;
        }
        f.count = count_of_dims(f.layout.rank, f.layout.dims);

        int64_t bytes = dtype_bytes(f.layout.dtype, f.count);
        if (!dtype_can_be_folded(f.layout.dtype) || bytes < 0 ||
            bytes > s->allowance->growth + freed - added + SMALL_PAYLOAD)
            return false;
        added += bytes;
        results[f.output] = fold_output(&f, are_small);
        arena_reset(s->scratch);
        if (!results[f.output])
            return false;
    }

    const struct value **values = NEW_ARRAY(s->arena, const struct value *, node->n_outputs);
    for (uint32_t i = 0; i < node->n_outputs; i++) {
        values[i] = edit_constant(s->edit, node->graph, node->outputs[i]->name->text, results[i]);
        s->has_revealed |= results[i]->count <= LIMIT_TRACKED_ELEMENTS;
    }
    s->allowance->growth = MAX(s->allowance->growth + freed - added, 0);
    fixer_log(s->fixer, "replaced %s by its constant result", label_of(s, node));
    replace_node(s, node, (struct values){values, node->n_outputs});
    return true;
}
