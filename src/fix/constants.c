#include "fix/constants.h"

#include "format/payload.h"

#include <math.h>

enum { MOST_ELEMENTS = 1 << 20 };

/* Positive floats are in the order of their bits, so a search finds the nearest. */
static uint16_t nearest_half(enum dtype dtype, double value)
{
    uint16_t infinity = dtype == DTYPE_FLOAT16 ? 0x7c00 : 0x7f80, low = 0, high = infinity;
    double size = fabs(value);

    while (high - low > 1) {
        uint16_t middle = (uint16_t)((low + high) / 2);

        *(real_from_bits(dtype, middle) <= size ? &low : &high) = middle;
    }

    double below = size - real_from_bits(dtype, low), above = real_from_bits(dtype, high) - size;
    bool rounds_up = high == infinity ? below > 0 : above < below || (above == below && low & 1);
    return (uint16_t)((rounds_up ? high : low) | (signbit(value) ? 0x8000 : 0));
}

static bool append_real(struct constant *constant, float value)
{
    enum dtype dtype = constant->dtype;
    int64_t lowest, highest;

    if (dtype == DTYPE_FLOAT) {
        buffer_append(&constant->raw, &value, sizeof value);
    } else if (dtype == DTYPE_DOUBLE) {
        buffer_append(&constant->raw, &(double){value}, sizeof(double));
    } else if ((dtype == DTYPE_FLOAT16 || dtype == DTYPE_BFLOAT16) && !isnan(value)) {
        buffer_append(&constant->raw, &(uint16_t){nearest_half(dtype, value)}, sizeof(uint16_t));
    } else if (dtype_table[dtype].bits >= 8 && dtype_int_range(dtype, &lowest, &highest) &&
               value == truncf(value) && value >= (double)lowest && value < (double)highest + 1) {
        buffer_append(&constant->raw, &(int64_t){(int64_t)value}, dtype_table[dtype].bits / 8U);
    } else {
        return false;
    }
    return true;
}

bool constant_from_attr(struct constant *constant, const struct attr *attr)
{
    enum attr_type type = attr_type_single(attr->type);

    constant->count = attr->count;
    if (type == ATTR_INT) {
        buffer_append(&constant->raw, attr->ints, attr->count * sizeof *attr->ints);
        return constant->dtype == DTYPE_INT64;
    }
    for (uint32_t i = 0; type == ATTR_FLOAT && i < attr->count; i++)
        if (!append_real(constant, attr->floats[i]))
            return false;
    return type == ATTR_FLOAT;
}

static void encode_tensor(struct buffer *out, uint32_t field, const struct constant *constant,
                          const struct name *name)
{
    size_t start = encode_open(out, field);

    if (!constant->is_scalar)
        encode_int(out, TENSOR_DIMS, constant->count);
    encode_int(out, TENSOR_DATA_TYPE, constant->dtype);
    if (name)
        encode_name(out, TENSOR_NAME, name);
    encode_bytes(out, TENSOR_RAW_DATA, constant->raw.data, constant->raw.length);
    encode_close(out, start);
}

static size_t open_attr(struct buffer *node, const char *name)
{
    size_t start = encode_open(node, NODE_ATTRIBUTE);

    encode_string(node, ATTRIBUTE_NAME, name);
    return start;
}

static void close_attr(struct buffer *node, size_t start, enum attr_type type)
{
    encode_int(node, ATTRIBUTE_TYPE, type);
    encode_close(node, start);
}

static void encode_constant_node(struct buffer *out, uint32_t field,
                                 const struct constant *constant, const struct name *name)
{
    size_t node = encode_open(out, field);

    encode_name(out, NODE_OUTPUT, name);
    encode_string(out, NODE_OP_TYPE, "Constant");

    size_t attr = open_attr(out, "value");
    encode_tensor(out, ATTRIBUTE_T, constant, NULL);
    close_attr(out, attr, ATTR_TENSOR);
    encode_close(out, node);
}

const struct name *constant_add(struct fixer *fixer, const struct node *node,
                                const struct constant *constant)
{
    const struct graph *graph = node->graph;
    const struct name *stem =
        node->name->length || !node->n_outputs ? node->name : node->output_names[0];
    const struct name *name =
        fixer_fresh_name(fixer, arena_printf(fixer->arena, "%s_%s", stem->text, constant->role));
    bool is_body = graph->function && graph->function->body == graph;

    /* A function has no initializers, and before IR 4 each one is an input too. */
    if (is_body || fixer->model->ir_version < 4)
        encode_constant_node(splice_front(fixer->splice, graph->span),
                             is_body ? FUNCTION_NODE : GRAPH_NODE, constant, name);
    else
        encode_tensor(splice_back(fixer->splice, graph->span), GRAPH_INITIALIZER, constant, name);
    return name;
}

void encode_text_attr(struct buffer *node, const char *name, const char *text)
{
    size_t start = open_attr(node, name);

    encode_string(node, field_of_attr(ATTR_STRING), text);
    close_attr(node, start, ATTR_STRING);
}

/* Each value as a field of an attribute of that type. Returns how many, or 0 on failure. */
static int64_t encode_stored(struct buffer *out, enum attr_type type, const struct tensor *tensor)
{
    bool is_integer = attr_type_single(type) == ATTR_INT;
    const int64_t *ints = is_integer ? payload_ints(out->arena, tensor, MOST_ELEMENTS) : NULL;
    const double *reals = is_integer ? NULL : payload_reals(out->arena, tensor, MOST_ELEMENTS);

    for (int64_t i = 0; i < tensor->count; i++) {
        if (ints)
            encode_int(out, field_of_attr(type), ints[i]);
        else if (reals && (float)reals[i] == reals[i])
            encode_float(out, field_of_attr(type), (float)reals[i]);
        else
            return 0;
    }
    return tensor->count;
}

bool encode_attr_from_input(struct buffer *node, const char *name, enum attr_type type,
                            const struct value *input)
{
    const struct tensor *tensor = value_tensor(input);
    size_t start = open_attr(node, name);
    int64_t count = tensor && tensor->rank <= 1 ? encode_stored(node, type, tensor) : 0;

    close_attr(node, start, type);
    return count > 0 && (count == 1 || attr_type_is_list(type));
}
