/* Operators that pass a value on, change its type, or measure it. */
#include "shapes/values/operands.h"
#include "shapes/values/track.h"

#include <ctype.h>

static void infer_identity(struct infer *in)
{
    *infer_output(in, 0) = *infer_input(in, 0);
}

static void cast_to(struct infer *in, enum dtype dtype)
{
    if (in->opset >= 24)
        infer_attr_choice(in, "round_mode", WORDS("up", "down", "nearest"), 0);
    infer_set_dtype(in, 0, dtype);
    infer_same_shape(in);
    track_cast(in, infer_output(in, 0), infer_input(in, 0));
}

/* Before opset 6, `to` is a name such as "FLOAT". */
static enum dtype named_dtype(struct infer *in)
{
    const char *written = infer_attr_text(in, "to", "");
    char *name = arena_strdup(in->arena, written);

    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);

    enum dtype dtype = dtype_from_name(name);
    if (dtype == DTYPE_UNKNOWN)
        infer_fail(in, FAULT_ATTRIBUTE_VALUE, "to is '%s', expected a type such as 'FLOAT'",
                   written);
    return dtype;
}

static void infer_cast_like(struct infer *in)
{
    cast_to(in, infer_input(in, 1)->dtype);
}

static void infer_cast(struct infer *in)
{
    cast_to(in, in->opset < 6 ? named_dtype(in) : infer_attr_dtype(in, "to", DTYPE_UNKNOWN));
}

static void infer_bit_cast(struct infer *in)
{
    enum dtype from = infer_input(in, 0)->dtype, to = infer_attr_dtype(in, "to", DTYPE_UNKNOWN);
    int from_bits = dtype_table[from].bits, to_bits = dtype_table[to].bits;

    infer_set_dtype(in, 0, to);
    infer_same_shape(in);
    if (from_bits && to_bits && from_bits != to_bits)
        finding_help(fail_between(in, FAULT_ATTRIBUTE_VALUE, 0, NO_SLOT,
                                  "to is %s, of %d bits, expected a type of %d bits like %s",
                                  dtype_name(to), to_bits, from_bits, dtype_name(from)),
                     "BitCast keeps the bits of each element. Use Cast to convert the values.");
}

static int clamped_axis(int64_t axis, int rank)
{
    return (int)(axis < 0 ? MAX(axis + rank, 0) : MIN(axis, rank));
}

static void infer_shape(struct infer *in)
{
    const struct fact *data = infer_input(in, 0);

    if (data->rank < 0) {
        infer_set_rank(in, 0, 1);
        return;
    }

    int start = clamped_axis(infer_attr_int(in, "start", 0), data->rank);
    int count = MAX(clamped_axis(infer_attr_int(in, "end", data->rank), data->rank) - start, 0);
    INFER_SHAPE(in, 0, dim_const(count));
    if (count == 0)
        track_elements(in, infer_output(in, 0), &count);
    else
        infer_output(in, 0)->contents =
            contents_of_dims(in->arena, data->dims + start, (size_t)count);
}

static void infer_size(struct infer *in)
{
    infer_set_rank(in, 0, 0);
    track_fill(in, infer_output(in, 0), (union element){count_of(in, 0)});
}

const struct shape_function shapes_conversions[] = {
    {DOMAIN_ONNX, "BitCast", infer_bit_cast},
    {DOMAIN_ONNX, "Cast", infer_cast},
    {DOMAIN_ONNX, "CastLike", infer_cast_like},
    {DOMAIN_ONNX, "Identity", infer_identity},
    {DOMAIN_ONNX, "MemcpyFromHost", infer_identity},
    {DOMAIN_ONNX, "MemcpyToHost", infer_identity},
    {DOMAIN_ONNX, "Shape", infer_shape},
    {DOMAIN_ONNX, "Size", infer_size},
    {0},
};
