/* Losses, gradients and optimisers. */
#include "shapes/expect.h"

enum { SCORES, LABELS, WEIGHTS };

/* The labels have every axis of the scores but that of the classes. */
static bool check_labels(struct infer *in)
{
    const struct fact *scores = infer_input(in, SCORES);
    if (scores->rank < 2)
        return expect_rank(in, SCORES, 2, LIMIT_RANK);
    struct dim *dims =
        arena_copy(in->arena, scores->dims + 1, (size_t)scores->rank - 1, sizeof *dims);
    dims[0] = scores->dims[0];
    return expect_shape(in, FAULT_SHAPE_MISMATCH, LABELS, SCORES, dims, scores->rank - 1);
}

static bool check_label(struct infer *in, struct dim label)
{
    struct dim classes = infer_input_dim(in, SCORES, 1);

    if (!dim_is_const(label) ||
        (infer_attr(in, "ignore_index") && label.constant == infer_attr_int(in, "ignore_index", 0)))
        return true;
    return REQUIRE(in, label.constant < 0 ? dim_const(0) : dim_lt(in->pool, label, classes),
                   FAULT_INDEX_OUT_OF_RANGE, LABELS, SCORES,
                   "%s holds %" PRId64 ", which is none of the %s classes of %s",
                   infer_input_name(in, LABELS), label.constant, dim_text(in->pool, classes),
                   operand_text(in, SCORES));
}

static void check_label_values(struct infer *in)
{
    const struct fact *labels = infer_input(in, LABELS);
    struct dim extremes[2];
    size_t count = 0;
    const struct dim *values = fact_elements(labels, &count);

    if (!values && labels->contents) {
        fact_extremes(in->pool, labels, &extremes[0], &extremes[1]);
        values = extremes;
        count = 2;
    }
    for (size_t i = 0; values && i < count; i++)
        if (!check_label(in, values[i]))
            return;
}

static void infer_loss(struct infer *in)
{
    enum { NONE, SUM, MEAN };
    int reduction = infer_attr_choice(in, "reduction", WORDS("none", "sum", "mean"), MEAN);
    infer_copy_shape(in, 1, SCORES);
    if (reduction > NONE)
        infer_set_rank(in, 0, 0);
    if (!check_labels(in))
        return;
    if (reduction == NONE)
        infer_copy_shape(in, 0, LABELS);
    if (EXPECT_PARAMETER(in, WEIGHTS, SCORES, infer_input_dim(in, SCORES, 1)))
        check_label_values(in);
}

static void pass_on(struct infer *in, uint32_t output, uint32_t input)
{
    infer_set_dtype(in, output, infer_input(in, input)->dtype);
    infer_copy_shape(in, output, input);
}

/*
 * After the rate and the step come `kinds` runs of equal length: the tensors, their gradients and
 * each kind of state. All but the gradients come out updated.
 */
static void optimize(struct infer *in, uint32_t kinds)
{
    enum { FIRST = 2 };
    uint32_t given = in->node->n_inputs - FIRST, count = given / kinds;
    if (given % kinds || in->node->n_outputs != given - count) {
        infer_fail(in, FAULT_OPERATOR_ARGUMENTS,
                   "%s has %" PRIu32 " inputs after R and T, and %" PRIu32 " output%s; each tensor "
                   "takes %" PRIu32 " and gives %" PRIu32,
                   in->node->op->signature->name, given, in->node->n_outputs,
                   plural(in->node->n_outputs), kinds, kinds - 1);
        return;
    }
    for (uint32_t i = 0; i < in->node->n_outputs; i++)
        pass_on(in, i, FIRST + (i < count ? i : i + count));
    if (expect_scalar(in, 0))
        expect_scalar(in, 1);
}

static void infer_adagrad(struct infer *in)
{
    optimize(in, 3);
}

static void infer_momentum(struct infer *in)
{
    optimize(in, 3);
    infer_attr_choice(in, "mode", WORDS("standard", "nesterov"), 0);
}

static void infer_adam(struct infer *in)
{
    optimize(in, 4);
}

static void infer_gradient(struct infer *in)
{
    int64_t variables = attr_length(in, "xs"), others = attr_length(in, "zs");
    if (in->node->n_inputs != variables + others || in->node->n_outputs > variables) {
        infer_fail(in, FAULT_OPERATOR_ARGUMENTS,
                   "Gradient has %" PRIu32 " input%s and %" PRIu32 " output%s, but xs and zs call "
                   "for %" PRId64 " and %" PRId64,
                   in->node->n_inputs, plural(in->node->n_inputs), in->node->n_outputs,
                   plural(in->node->n_outputs), variables + others, variables);
        return;
    }
    for (uint32_t i = 0; i < in->node->n_outputs; i++)
        pass_on(in, i, i);
}

const struct shape_function shapes_training[] = {
    {DOMAIN_ONNX, "NegativeLogLikelihoodLoss", infer_loss},
    {DOMAIN_ONNX, "SoftmaxCrossEntropyLoss", infer_loss},
    {DOMAIN_TRAINING, "Adagrad", infer_adagrad},
    {DOMAIN_TRAINING, "Adam", infer_adam},
    {DOMAIN_TRAINING, "Gradient", infer_gradient},
    {DOMAIN_TRAINING, "Momentum", infer_momentum},
    {0},
};
