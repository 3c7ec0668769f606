/* RNN, GRU and LSTM, and ONNX Runtime's variants of them. */
#include "shapes/expect.h"

#include <strings.h>

enum { X, W, R, B, LENGTHS, INITIAL_H, INITIAL_C, PEEPHOLES };

struct cell {
    int64_t gates;
    uint32_t activations;    /* For each direction. */
    bool is_transposed;      /* The weights have the gates on their last axis. */
    bool takes_extra_inputs; /* The weights also multiply something other than X. */
};

static bool is_activation(const char *name)
{
    static const char *const names[] = {"Relu",        "Tanh",       "Sigmoid",         "Affine",
                                        "LeakyRelu",   "ScaledTanh", "ThresholdedRelu", "Elu",
                                        "HardSigmoid", "Softsign",   "Softplus"};
    for (size_t i = 0; i < ARRAY_LEN(names); i++)
        if (strcasecmp(name, names[i]) == 0)
            return true;
    return false;
}

static bool check_activations(struct infer *in, const struct cell *cell, uint32_t directions)
{
    const struct attr *attr = infer_attr(in, "activations");
    if (!attr || attr->type != ATTR_STRINGS || attr->count == 0)
        return true;
    uint32_t expected = cell->activations * directions;
    /* RNN's own default names two, whatever the direction. */
    if (attr->count != expected && !(cell->gates == 1 && attr->count == 2)) {
        infer_fail(in, FAULT_ATTRIBUTE_VALUE,
                   "activations has %" PRIu32 " name%s, expected %" PRIu32 " for %" PRIu32
                   " direction%s",
                   attr->count, plural(attr->count), expected, directions, plural(directions));
        return false;
    }
    for (uint32_t i = 0; i < attr->count; i++) {
        if (is_activation(attr->strings[i]->text))
            continue;
        infer_fail(
            in, FAULT_ATTRIBUTE_VALUE,
            "activations names '%s', expected a function such as 'Sigmoid', 'Tanh' or 'Relu'",
            attr->strings[i]->text);
        return false;
    }
    return true;
}

static bool check_matrix(struct infer *in, const struct cell *cell, uint32_t slot,
                         struct dim directions, struct dim hidden, struct dim inputs)
{
    struct dim rows = times(in, hidden, cell->gates);
    return EXPECT_PARAMETER(in, slot, slot == W ? X : W, directions,
                            cell->is_transposed ? inputs : rows,
                            cell->is_transposed ? rows : inputs);
}

static bool check_weights(struct infer *in, const struct cell *cell, struct dim directions,
                          struct dim hidden)
{
    struct dim inputs = cell->takes_extra_inputs ? DIM_UNKNOWN : infer_input_dim(in, X, 2);
    return check_matrix(in, cell, W, directions, hidden, inputs) &&
           check_matrix(in, cell, R, directions, hidden, hidden) &&
           EXPECT_PARAMETER(in, B, W, directions, times(in, hidden, 2 * cell->gates)) &&
           EXPECT_PARAMETER(in, PEEPHOLES, W, directions, times(in, hidden, 3));
}

static void recur(struct infer *in, const struct cell *cell)
{
    enum { BIDIRECTIONAL = 2 };
    int direction =
        infer_attr_choice(in, "direction", WORDS("forward", "reverse", "bidirectional"), 0);
    int64_t given = 0;
    if (direction < 0 || !read_positive(in, "hidden_size", &given) ||
        !expect_attr_range(in, "layout", 0, 1) || !expect_rank(in, X, 3, 3))
        return;

    int batch_first = infer_attr_int(in, "layout", 0) == 1;
    uint32_t n_directions = direction == BIDIRECTIONAL ? 2 : 1;
    struct dim directions = dim_const(n_directions);
    struct dim hidden =
        given ? dim_const(given) : infer_input_dim(in, R, cell->is_transposed ? 1 : 2);
    struct dim steps = infer_input_dim(in, X, batch_first),
               batch = infer_input_dim(in, X, !batch_first);
    const struct dim state[] = {batch_first ? batch : directions, batch_first ? directions : batch,
                                hidden};
    if (batch_first)
        INFER_SHAPE(in, 0, batch, steps, directions, hidden);
    else
        INFER_SHAPE(in, 0, steps, directions, batch, hidden);
    infer_set_shape(in, 1, state, 3);
    infer_set_shape(in, 2, state, 3);

    if (check_activations(in, cell, n_directions) && check_weights(in, cell, directions, hidden) &&
        expect_shape(in, FAULT_PARAMETER_SHAPE, INITIAL_H, X, state, 3) &&
        expect_shape(in, FAULT_PARAMETER_SHAPE, INITIAL_C, X, state, 3) &&
        EXPECT_PARAMETER(in, LENGTHS, X, batch))
        expect_elements(in, LENGTHS, X, dim_const(0), steps);
}

static void infer_rnn(struct infer *in)
{
    recur(in, &(struct cell){.gates = 1, .activations = 1});
}

static void infer_gru(struct infer *in)
{
    recur(in, &(struct cell){.gates = 3, .activations = 2});
}

static void infer_lstm(struct infer *in)
{
    recur(in, &(struct cell){.gates = 4, .activations = 3});
}

static void infer_quantized_lstm(struct infer *in)
{
    enum { W_SCALE = 8, R_ZERO_POINT = 11 };
    struct dim directions = infer_input_dim(in, W, 0);
    recur(in, &(struct cell){.gates = 4, .activations = 3, .is_transposed = true});
    for (uint32_t slot = W_SCALE; slot <= R_ZERO_POINT; slot++) {
        const struct dim dims[] = {directions, infer_input_dim(in, W, 2)};
        expect_shape(in, FAULT_QUANT_PARAM_SHAPE, slot, W, dims, rank_of(in, slot) == 2 ? 2 : 1);
    }
}

static void infer_attention_lstm(struct infer *in)
{
    recur(in, &(struct cell){.gates = 4, .activations = 3, .takes_extra_inputs = true});
}

const struct shape_function shapes_recurrent[] = {
    {DOMAIN_ONNX, "GRU", infer_gru},
    {DOMAIN_ONNX, "GRUUnit", infer_same_shape},
    {DOMAIN_ONNX, "LSTM", infer_lstm},
    {DOMAIN_ONNX, "RNN", infer_rnn},
    {DOMAIN_MICROSOFT, "AttnLSTM", infer_attention_lstm},
    {DOMAIN_MICROSOFT, "DynamicQuantizeLSTM", infer_quantized_lstm},
    {0},
};
