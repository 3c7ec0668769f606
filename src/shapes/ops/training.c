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
    EXPECT_PARAMETER(in, WEIGHTS, SCORES, infer_input_dim(in, SCORES, 1));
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
                   in->node->signature->name, given, in->node->n_outputs,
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
