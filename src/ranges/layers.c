/* Sums of products. With stored weights, each channel's own sums bound it, and are reached. */
#include "ranges/step.h"

#include "format/payload.h"
#include "weights/channels.h"

/* Weights up to this many elements are multiplied out with a sample. */
enum { MOST_MULTIPLIED = 1 << 16 };

/* alpha * (data . weights) + beta * bias. */
struct layer {
    const struct range *data, *weights, *bias;
    double alpha, beta;
    struct dim terms;
    int64_t channels, inner; /* Of the weights, as for weights_channels; 0 if they do not fit. */
    bool is_padded;          /* Some sums lack terms. */
    bool has_full_sum;       /* Some sum of each channel lacks none. */
    const struct channel_sums *sums;
    const double *biases; /* One a channel; or NULL. */
};

static struct extent bias_of(const struct layer *layer, int64_t channel, int kind)
{
    return extent_mul(layer->biases ? extent_at(layer->biases[channel])
                                    : layer->bias->extents[kind],
                      extent_at(layer->beta));
}

/* The channel's result if the positive weights meet `high`, and the negative ones `low`. */
static struct extent channel_sum(const struct layer *layer, int64_t channel, struct extent high,
                                 struct extent low, int kind)
{
    const struct channel_sums *sums = &layer->sums[channel];
    struct extent sum = extent_add(extent_mul(extent_at(sums->above), high),
                                   extent_mul(extent_at(sums->below), low));

    return extent_add(extent_mul(sum, extent_at(layer->alpha)), bias_of(layer, channel, kind));
}

static struct extent enclose(struct step *step, const struct layer *layer, int kind)
{
    struct extent data = layer->data->extents[kind], hull = EXTENT_EMPTY;

    if (layer->is_padded)
        data = extent_hull(data, extent_at(0));
    if (layer->sums && (isfinite(data.lo) || isfinite(data.hi))) {
        for (int64_t channel = 0; channel < layer->channels; channel++)
            hull = extent_hull(hull, channel_sum(layer, channel, data, data, kind));
        return hull;
    }
    hull = extent_mul(extent_mul(data, layer->weights->extents[kind]),
                      step_terms(step, layer->terms, (enum extent_kind)kind));
    return extent_add(extent_mul(hull, extent_at(layer->alpha)),
                      extent_mul(layer->bias->extents[kind], extent_at(layer->beta)));
}

static void reach(struct step *step, const struct layer *layer)
{
    const struct extent *data = layer->data->extents;
    struct extent each[2] = {EXTENT_EMPTY, EXTENT_EMPTY};

    for (int64_t channel = 0; channel < layer->channels; channel++) {
        for (int up = 0; layer->data->is_free && up < 2; up++) {
            struct extent sum = channel_sum(layer, channel, data[up ? EACH_HIGH : EACH_LOW],
                                            data[up ? EACH_LOW : EACH_HIGH], FOR_ALL);

            range_offer(&step->out, sum);
            each[up] = extent_hull(each[up], sum);
        }
        for (int run = FOR_LOWEST; run <= FOR_NEAREST_ZERO; run++)
            if (extent_is_point(data[run]))
                range_offer(&step->out, channel_sum(layer, channel, data[run], data[run], run));
    }
    for (int up = 0; layer->data->is_free && !layer->is_padded && up < 2; up++)
        range_offer_each(&step->out, each[up]);
}

static const double *stored_vector(struct step *step, const struct range *range, int64_t count)
{
    const struct tensor *tensor = range->stored;

    if (!tensor || range->is_rearranged || range->is_cast || tensor->count != count ||
        (tensor->rank && tensor->dims[tensor->rank - 1] != count) ||
        !isfinite(extent_peak(range->extents[FOR_ALL])) ||
        weights_stats(step->ranges->weights, tensor).nans.count)
        return NULL;
    return payload_reals(step->ranges->arena, tensor, count);
}

static void apply_layer(struct step *step, struct layer *layer)
{
    const struct range *weights = layer->weights;
    const struct extent *data = layer->data->extents;

    if (step->is_waiting || dim_is(layer->terms, 0))
        return;
    /* Of data that may be anything, the sums tell nothing. */
    if (!layer->sums && step->ranges->is_thorough && layer->channels > 0 && weights->stored &&
        !weights->is_rearranged && dtype_is_float(weights->stored->dtype) &&
        (isfinite(data[FOR_OBSERVED].lo) || isfinite(data[FOR_OBSERVED].hi) ||
         isfinite(extent_peak(data[FOR_BLANK]))))
        layer->sums = weights_channels(step->ranges->weights, weights->stored, layer->channels,
                                       layer->inner, 0);
    if (layer->sums && !layer->biases)
        layer->biases = stored_vector(step, layer->bias, layer->channels);
    range_set(&step->out, enclose(step, layer, FOR_ALL));
    for (int kind = FOR_LOWEST; kind < ENCLOSURES; kind++)
        if (!layer->sums || !extent_same(data[kind], data[FOR_ALL]))
            step->out.extents[kind] = enclose(step, layer, kind);
    if (layer->sums && layer->has_full_sum)
        reach(step, layer);
}

static double clamped_float(double value)
{
    return extent_round(extent_at(value), DTYPE_FLOAT).lo;
}

/* The first row of the result from stored weights; or its first element from two samples. */
static void multiply_sample(struct step *step, const struct layer *layer, bool is_transposed)
{
    struct sample row = layer->data->sample, other = layer->weights->sample;
    int64_t terms = dim_is_const(layer->terms) ? layer->terms.constant : 0, count = 1;

    if (row.is_column || terms < 1 || row.count < terms ||
        (!layer->biases && !extent_is_point(layer->bias->extents[FOR_ALL])))
        return;
    if (layer->sums && layer->weights->stored->count <= MOST_MULTIPLIED) {
        count = layer->channels;
        other = sample_of(step, layer->weights, 0, count * terms);
    } else if (other.is_column == is_transposed) {
        return;
    }

    float *elements = other.count >= count * terms ? sample_new(step, (size_t)count) : NULL;
    for (int64_t i = 0; elements && i < count; i++) {
        double sum = 0;

        for (int64_t j = 0; j < terms; j++)
            sum += (double)row.elements[j] *
                   other.elements[is_transposed ? i * terms + j : j * count + i];
        elements[i] = (float)clamped_float(layer->alpha * sum + bias_of(layer, i, FOR_ALL).lo);
        if (!isfinite(elements[i]))
            return;
        step->out.sample = (struct sample){elements, (uint32_t)i + 1, false};
    }
}

static void multiply(struct step *step, struct layer *layer)
{
    const struct fact *left = step_fact(step, 0), *right = step_fact(step, 1);
    bool turns_left = step_int(step, "transA", 0), turns_right = step_int(step, "transB", 0);

    if (left->rank >= 1 + turns_left)
        layer->terms = left->dims[left->rank - 1 - turns_left];
    if (right->rank == 2 && dim_is_const(right->dims[0]) && dim_is_const(right->dims[1])) {
        layer->terms = right->dims[turns_right];
        layer->channels = right->dims[!turns_right].constant;
        layer->inner = turns_right ? right->dims[1].constant : 1;
    }
    layer->has_full_sum = true;
    apply_layer(step, layer);
    if (!turns_left && !step->is_waiting && right->rank >= 2)
        multiply_sample(step, layer, turns_right);
}

static int64_t listed_int(const struct attr *list, int index, int64_t fallback)
{
    return attr_holds(list, ATTR_INTS) && (uint32_t)index < list->count ? list->ints[index]
                                                                        : fallback;
}

static void convolve(struct step *step, struct layer *layer)
{
    const struct fact *in = step_fact(step, 0), *kernel = step_fact(step, 1);
    const struct attr *pads = frame_attr(step->frame, step->node, "pads");
    const struct attr *strides = frame_attr(step->frame, step->node, "strides");
    const struct attr *dilations = frame_attr(step->frame, step->node, "dilations");

    layer->terms = step_count(step, kernel, 1, kernel->rank);
    layer->is_padded = starts_with(step_text(step, "auto_pad", ""), "SAME");
    for (uint32_t i = 0; attr_holds(pads, ATTR_INTS) && i < pads->count; i++)
        layer->is_padded |= pads->ints[i] != 0;
    if (dim_is_const(layer->terms) && dim_is_const(kernel->dims[0])) {
        layer->channels = kernel->dims[0].constant;
        layer->inner = layer->terms.constant;
        layer->has_full_sum = in->rank == kernel->rank;
    }
    for (int axis = 2; layer->has_full_sum && layer->is_padded && axis < in->rank; axis++) {
        double window =
            (double)(kernel->dims[axis].constant - 1) * (double)listed_int(dilations, axis - 2, 1);

        layer->has_full_sum = step_size(step, in->dims[axis], SOME_HIGH).hi >=
                              window + (double)listed_int(strides, axis - 2, 1);
    }
    apply_layer(step, layer);
}

/* In inference, each channel is one term. */
static void batch_normalise(struct step *step)
{
    const struct fact *shape = step_fact(step, 1);
    const struct range *operands[5];
    const double *vectors[5];

    for (uint32_t i = 0; i < 5; i++)
        operands[i] = step_input(step, i);
    if (step->is_waiting || step->node->n_outputs > 1 || shape->rank != 1 ||
        !dim_is_const(shape->dims[0]) || step_int(step, "training_mode", 0))
        return;

    int64_t count = shape->dims[0].constant;
    for (int i = 1; i < 5; i++)
        if (!count || !(vectors[i] = stored_vector(step, operands[i], count)))
            return;

    struct channel_sums *sums = NEW_ARRAY(step->ranges->arena, struct channel_sums, count);
    double *biases = NEW_ARRAY(step->ranges->arena, double, count);
    for (int64_t i = 0; i < count; i++) {
        double gain = vectors[1][i] / sqrt(vectors[4][i] + step_float(step, "epsilon", 1e-5));

        if (!(fabs(gain) < 1e30))
            return;
        sums[i] = (struct channel_sums){(float)MAX(gain, 0), (float)MIN(gain, 0)};
        biases[i] = vectors[2][i] - (double)(float)gain * vectors[3][i];
    }
    apply_layer(step, &(struct layer){operands[0], &range_unknown, &range_unknown, 1, 1,
                                      dim_const(1), count, 1, false, true, sums, biases});
}

bool step_layer(struct step *step)
{
    const struct node *node = step->node;
    bool is_product = node_is(node, "MatMul") || node_is(node, "Gemm");
    bool is_transposed = node_is(node, "ConvTranspose");
    struct range room;

    if (step->view == VIEW_LOCAL || step->value->slot)
        return false;
    if (node_is(node, "BatchNormalization")) {
        batch_normalise(step);
        return true;
    }
    if (node_is(node, "Attention") && !node_input(node, 5)) { /* A mean of its values, or 0. */
        range_set(&step->out, extent_hull(step_input(step, 2)->extents[FOR_ALL], extent_at(0)));
        return true;
    }
    if (!is_product && !is_transposed && !node_is(node, "Conv"))
        return false;

    struct layer layer = {.alpha = step_float(step, "alpha", 1),
                          .beta = step_float(step, "beta", 1)};
    layer.data = step_input(step, 0);
    layer.weights = step_input(step, 1);
    layer.bias = step_optional(step, 2, 0, &room);
    if (is_product) {
        multiply(step, &layer);
    } else if (is_transposed) {
        layer.terms = step_count(step, step_fact(step, 1), 0, step_fact(step, 1)->rank);
        layer.is_padded = true;
        apply_layer(step, &layer);
    } else {
        convolve(step, &layer);
    }
    return true;
}
