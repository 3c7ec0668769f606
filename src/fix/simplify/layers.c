/* Merging into a layer what scales or shifts each of its channels, and what pads its input. */
#include "base/limits.h"
#include "fix/simplify/fold.h"
#include "format/payload.h"

#include <math.h>

enum { MOST_CHANNELS = 1 << 18 };

/* y = x*scale + shift, for each channel, which is axis 1 of the layer's output. */
struct affine {
    int64_t channels;
    double *scales, *shifts;
    bool scales_any;
};

/* Element i of a weight is in channel i / group_size * per_group + i / run % per_group. */
struct scaling {
    enum dtype dtype;
    uint64_t group_size, per_group, run;
    double *scales;
    const struct tensor *from; /* Only for the round that made it. */
};

static void scale_elements(const void *data, uint64_t first, size_t count, const void *in,
                           void *out)
{
    const struct scaling *by = data;

    for (size_t i = 0; i < count;) {
        uint64_t at = first + i;
        double scale =
            by->scales[at / by->group_size * by->per_group + at / by->run % by->per_group];

        for (size_t end = MIN(count, i + (by->run - at % by->run)); i < end; i++)
            if (by->dtype == DTYPE_FLOAT)
                ((float *)out)[i] = (float)(((const float *)in)[i] * scale);
            else
                ((double *)out)[i] = ((const double *)in)[i] * scale;
    }
}

/* One number for each channel, from a constant that broadcasts along axis 1 alone; else NULL. */
static const double *per_channel(struct simplifier *s, const struct value *value, int rank,
                                 int64_t channels)
{
    const struct tensor *tensor = stored_tensor(s, value);

    if (!tensor || tensor->rank > rank)
        return NULL;
    if (tensor->count != 1 && (tensor->count != channels || tensor->rank < rank - 1 ||
                               tensor->dims[tensor->rank - rank + 1] != channels))
        return NULL;

    const double *values = payload_reals(s->arena, tensor, channels);
    double *all = NEW_ARRAY(s->arena, double, channels);
    for (int64_t i = 0; values && i < channels; i++)
        all[i] = values[tensor->count == 1 ? 0 : i];
    return values ? all : NULL;
}

static bool read_normalization(struct simplifier *s, const struct node *node, struct affine *affine)
{
    const double *parts[4]; /* Scale, bias, mean and variance. */
    double epsilon = node_attr_float(node, "epsilon", 1e-5F);

    for (uint32_t i = 0; i < 4; i++)
        if (!(parts[i] = per_channel(s, node_input(node, i + 1), 2, affine->channels)))
            return false;
    for (int64_t c = 0; c < affine->channels; c++) {
        affine->scales[c] = parts[0][c] / sqrt(parts[3][c] + epsilon);
        affine->shifts[c] = parts[1][c] - parts[2][c] * affine->scales[c];
    }
    return true;
}

static bool is_inferring_normalization(const struct node *node)
{
    return node_is(node, "BatchNormalization") && node->n_outputs == 1 &&
           !node_attr_int(node, "training_mode", 0) && node_attr_int(node, "spatial", 1);
}

/* What the node does to its input in that slot. */
static bool read_affine(struct simplifier *s, const struct node *node, uint32_t slot,
                        struct affine *affine)
{
    const struct fact *fact = fact_of(s, node->inputs[slot]);

    if (fact->rank < 2 || !dim_is_const(fact->dims[1]) || fact->dims[1].constant < 1 ||
        fact->dims[1].constant > MOST_CHANNELS)
        return false;

    int64_t channels = fact->dims[1].constant;
    *affine = (struct affine){channels, NEW_ARRAY(s->arena, double, channels),
                              NEW_ARRAY(s->arena, double, channels), false};
    if (node_is(node, "BatchNormalization")) {
        if (slot || !read_normalization(s, node, affine))
            return false;
    } else {
        const double *other = per_channel(s, node->inputs[!slot], fact->rank, channels);
        char op = node->op->type->text[0];

        if (!other || (slot && op == 'D'))
            return false;
        for (int64_t c = 0; c < channels; c++) {
            affine->scales[c] = op == 'M'           ? other[c]
                                : op == 'D'         ? 1 / other[c]
                                : op == 'S' && slot ? -1
                                                    : 1;
            affine->shifts[c] = op == 'A' || (op == 'S' && slot) ? other[c]
                                : op == 'S'                      ? -other[c]
                                                                 : 0;
        }
    }
    for (int64_t c = 0; c < channels; c++) {
        /* A huge number is a mask or a sentinel, whose effect rests on the order of the sums. */
        if (!(fabs(affine->scales[c]) < 1e9 && fabs(affine->shifts[c]) < 1e9))
            return false;
        affine->scales_any |= affine->scales[c] != 1;
    }
    return true;
}

static const struct tensor *scaled_weight(struct simplifier *s, const struct node *layer,
                                          const struct affine *affine)
{
    const struct tensor *weight = stored_tensor(s, layer->inputs[1]);
    struct arena *lasting = s->fixer->store->arena;
    uint64_t channels = (uint64_t)affine->channels;

    if (!weight || weight->count < 1 ||
        (weight->dtype != DTYPE_FLOAT && weight->dtype != DTYPE_DOUBLE) ||
        (!payload_is_small(weight) && readers_of(s, layer->inputs[1]) > 1))
        return NULL;

    uint64_t count = (uint64_t)weight->count;
    struct scaling *by = NEW(lasting, struct scaling);
    *by = (struct scaling){weight->dtype,
                           count,
                           channels,
                           count / channels,
                           arena_copy(lasting, affine->scales, channels, sizeof(double)),
                           weight};
    if (node_is(layer, "ConvTranspose") && weight->rank > 1) {
        by->per_group = (uint64_t)weight->dims[1];
        by->group_size = count / MAX(channels / by->per_group, 1);
        by->run = count / (uint64_t)weight->dims[0] / by->per_group;
    } else if (node_has(layer, OP_PRODUCT) && !node_attr_int(layer, "transB", 0)) {
        by->run = 1;
    }
    if (count % channels || channels % by->per_group)
        return NULL;

    /* Scaling it again goes back to the original, so that it is read and rounded once. */
    const struct scaling *earlier = *note_on(s, weight);
    for (uint64_t c = 0; earlier && c < channels; c++)
        by->scales[c] *= earlier->scales[c];
    by->from = earlier ? earlier->from : weight;
    weight = store_convert(s->fixer->store, s->arena, layout_as(weight, weight->dtype), by->from,
                           scale_elements, by);
    *note_on(s, weight) = by;
    return weight;
}

static const struct tensor *shifted_bias(struct simplifier *s, const struct node *layer,
                                         const struct affine *affine)
{
    const struct value *bias = node_input(layer, 2);
    const double *old = bias ? per_channel(s, bias, 2, affine->channels) : NULL;
    double beta = node_attr_float(layer, "beta", 1),
           *values = NEW_ARRAY(s->arena, double, affine->channels);
    enum dtype dtype = fact_of(s, bias ? bias : layer->inputs[1])->dtype;

    if (bias && !old)
        return NULL;
    for (int64_t c = 0; c < affine->channels; c++) {
        values[c] = (old ? old[c] * beta * affine->scales[c] : 0) + affine->shifts[c];
        if (dtype == DTYPE_FLOAT16 && !(fabs(values[c]) <= 65504))
            return NULL;
    }
    return store_reals(s->fixer->store, s->arena, (struct layout){dtype, 1, &affine->channels},
                       values);
}

/* Each of these has a weight in slot 1 and may have a bias in slot 2, with an entry a channel. */
static bool is_layer(struct simplifier *s, const struct node *node)
{
    const struct node *source = producer_in(s, node->graph, node_input(node, 1));
    const struct fact *weight = fact_of(s, node_input(node, 1));

    /* Runtimes know a quantised layer by the nodes around it. */
    if (!dtype_is_float(weight->dtype) || (source && node_has(source, OP_QUANTISED)))
        return false;
    if (node_is(node, "MatMul"))
        return weight->rank == 2 && fact_of(s, node->inputs[0])->rank == 2;
    return node_is(node, "Conv") || node_is(node, "ConvTranspose") || node_is(node, "Gemm") ||
           is_inferring_normalization(node);
}

static bool is_affine(const struct node *node)
{
    return is_inferring_normalization(node) || node_is(node, "Add") || node_is(node, "Mul") ||
           node_is(node, "Sub") || node_is(node, "Div");
}

static bool merge_operand(struct simplifier *s, const struct node *node, uint32_t slot)
{
    const struct node *layer = producer_in(s, node->graph, node->inputs[slot]);
    struct affine affine;

    if (!layer || readers_of(s, node->inputs[slot]) != 1 || !is_layer(s, layer) ||
        !read_affine(s, node, slot, &affine))
        return false;

    const struct tensor *bias = shifted_bias(s, layer, &affine);
    const struct tensor *weight =
        bias && affine.scales_any ? scaled_weight(s, layer, &affine) : NULL;
    if (!bias || (affine.scales_any && !weight))
        return false;
    fixer_log(s->fixer, "merged %s into %s", label_of(s, node), label_of(s, layer));

    /* A copy, so that the layer itself stays right for any reader that was not counted. */
    const struct value *result =
        edit_op(s->edit, layer, node_is(layer, "MatMul") ? "Gemm" : layer->op->type->text,
                inputs_of(layer));
    const struct node *merged = result->producer;
    for (uint32_t i = 0; i < layer->n_attrs; i++)
        if (!name_is(layer->attrs[i].name, "beta"))
            edit_set_attr(s->edit, merged, layer->attrs[i].name->text, &layer->attrs[i]);
    if (weight)
        set_operand(s, merged, 1,
                    edit_constant(s->edit, node->graph, layer->inputs[1]->name->text, weight));

    const struct value *named = node_input(layer, 2);
    set_operand(s, merged, 2,
                edit_constant(s->edit, node->graph,
                              named
                                  ? named->name->text
                                  : arena_printf(s->arena, "%s_bias", layer->inputs[1]->name->text),
                              bias));
    replace_value(s, node->outputs[0], result);
    return true;
}

bool merge_into_layer(struct simplifier *s, const struct node *node)
{
    return is_affine(node) && (merge_operand(s, node, 0) || merge_operand(s, node, 1));
}

/* Whether the node's own padding is with zeros that count, as a Pad's do. */
static bool pads_with_zeros(struct simplifier *s, const struct node *node)
{
    if (word_index(WORDS("NOTSET", "VALID"), node_attr_text(node, "auto_pad", "NOTSET")) < 0)
        return false;
    if (node_is(node, "Conv"))
        return true;

    struct int_list own = ints_of(s, node, 1, "pads");
    for (int i = 0; i < own.count; i++)
        if (own.items[i] && !node_attr_int(node, "count_include_pad", 0))
            return false;
    return node_is(node, "AveragePool") && !node_attr_int(node, "ceil_mode", 0) &&
           !node_attr(node, "dilations");
}

bool absorb_pad(struct simplifier *s, const struct node *node)
{
    const struct node *pad = producer_in(s, node->graph, node_input(node, 0));

    if (!pad || !node_is(pad, "Pad") || !pads_with_zeros(s, node) || node_input(pad, 3) ||
        !same_text(node_attr_text(pad, "mode", "constant"), "constant") ||
        node_attr_float(pad, "value", 0) != 0 ||
        (node_input(pad, 2) && !holds_only(s, pad->inputs[2], 0)))
        return false;

    struct int_list outer = ints_of(s, pad, 1, "pads"), own = ints_of(s, node, UINT32_MAX, "pads");
    struct int_list kernel = ints_of(s, node, UINT32_MAX, "kernel_shape");
    int rank = outer.count / 2, count = 0;
    int64_t pads[2 * LIMIT_RANK];
    if (rank < 3 || (own.count && own.count != 2 * (rank - 2)) ||
        (node_has(node, OP_POOLING) && kernel.count != rank - 2))
        return false;
    for (int i = 0; i < 2 * rank; i++) {
        int axis = i % rank - 2;

        if (outer.items[i] < 0 || outer.items[i] > (axis < 0 ? 0 : INT32_MAX))
            return false;
        if (axis < 0)
            continue;
        if (!checked_add(outer.items[i], own.count ? own.items[count] : 0, &pads[count]))
            return false;
        /* Runtimes refuse a window that lies wholly in the padding. */
        if (node_has(node, OP_POOLING) && pads[count] >= kernel.items[axis])
            return false;
        count++;
    }
    fixer_log(s->fixer, "merged %s into %s", label_of(s, pad), label_of(s, node));
    if (node_has(node, OP_POOLING))
        edit_set_int(s->edit, node, "count_include_pad", 1);
    edit_remove_attr(s->edit, node, "auto_pad");
    edit_set_ints(s->edit, node, "pads", pads, (size_t)count);
    set_operand(s, node, 0, pad->inputs[0]);
    return true;
}
