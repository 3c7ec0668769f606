/* Operators that make a tensor from attributes, a shape or a few numbers. */
#include "shapes/values/operands.h"
#include "shapes/values/track.h"

static void set_stored_shape(struct infer *in, const int64_t *sizes, int rank)
{
    if (rank < 0 || rank > LIMIT_RANK)
        return;

    struct dim *dims = infer_set_rank(in, 0, rank);
    for (int i = 0; i < rank; i++)
        dims[i] = sizes[i] < 0 ? DIM_UNKNOWN : dim_const(sizes[i]);
}

static void constant_from_tensor(struct infer *in, const struct tensor *tensor)
{
    infer_set_dtype(in, 0, tensor->dtype);
    set_stored_shape(in, tensor->dims, tensor->rank);
    infer_output(in, 0)->contents = contents_of_tensor(in->arena, tensor);
}

static void constant_from_list(struct infer *in, const struct attr *attr, enum dtype dtype)
{
    bool is_list = attr->type >= ATTR_FLOATS;
    int count;

    infer_set_dtype(in, 0, dtype);
    set_stored_shape(in, (const int64_t[]){attr->count}, is_list);
    if (!is_list && attr->count == 0)
        return;

    struct fact *out = infer_output(in, 0);
    union element *elements = out->dtype == dtype ? track_elements(in, out, &count) : NULL;
    for (int i = 0; elements && i < count; i++)
        elements[i] = dtype == DTYPE_FLOAT ? (union element){.real = real_const(attr->floats[i])}
                                           : (union element){dim_const(attr->ints[i])};
}

static void constant_from(struct infer *in, const struct attr *attr)
{
    if (attr->type == ATTR_TENSOR && attr->count) {
        constant_from_tensor(in, attr->tensors[0]);
    } else if (attr->type == ATTR_SPARSE_TENSOR && attr->count) {
        const struct sparse_tensor *sparse = attr->sparse_tensors[0];

        if (sparse->values)
            infer_set_dtype(in, 0, sparse->values->dtype);
        set_stored_shape(in, sparse->dims, sparse->rank);
    } else if (attr->type == ATTR_INT || attr->type == ATTR_INTS) {
        constant_from_list(in, attr, DTYPE_INT64);
    } else if (attr->type == ATTR_FLOAT || attr->type == ATTR_FLOATS) {
        constant_from_list(in, attr, DTYPE_FLOAT);
    } else if (attr->type == ATTR_STRING || attr->type == ATTR_STRINGS) {
        constant_from_list(in, attr, DTYPE_STRING);
    }
}

static void infer_constant(struct infer *in)
{
    const struct op_signature *signature = in->node->op->signature;
    const struct attr *value = in->node->attrs;
    int count = 0;

    if (in->node->n_attrs == 1 && !value->reference && op_attribute(signature, value->name->text)) {
        constant_from(in, value);
        return;
    }
    for (int i = 0; i < signature->n_attributes; i++) {
        const struct attr *attr = infer_attr(in, op_attributes(signature)[i].name);

        count += attr != NULL;
        value = attr ? attr : value;
    }
    if (count == 1)
        constant_from(in, value);
    else
        finding_help(infer_fail(in, FAULT_OPERATOR_ARGUMENTS,
                                "Constant has %d value attributes, expected 1", count),
                     "Give exactly one of value, sparse_value and the value_* attributes.");
}

static bool set_shape_from_list(struct infer *in, uint32_t slot)
{
    struct list shape = operand_list(in, slot, "shape");

    if (!list_check_not_negative(in, &shape))
        return false;
    infer_set_shape(in, 0, shape.items, shape.count);
    name_unknown_sizes(in, 0);
    return true;
}

static void infer_constant_of_shape(struct infer *in)
{
    const struct attr *attr = infer_attr(in, "value");
    const struct tensor *value =
        attr && attr->type == ATTR_TENSOR && attr->count ? attr->tensors[0] : NULL;
    struct fact *out = infer_output(in, 0);

    infer_set_dtype(in, 0, value ? value->dtype : DTYPE_FLOAT);
    if (!set_shape_from_list(in, 0))
        return;
    if (!value) {
        track_spread(in, out, spread_uniform(dim_const(0)));
    } else if (value->count == 1 && value->rank != 1) {
        infer_fail(in, FAULT_ATTRIBUTE_VALUE, "value has rank %d, expected the shape [1]",
                   value->rank);
    } else if (value->count == 1) {
        struct fact scalar = {.dtype = out->dtype,
                              .contents = contents_of_tensor(in->arena, value)};
        const union element *element = fact_small_elements(&scalar);

        if (element)
            track_fill(in, out, *element);
    } else if (value->count >= 0) {
        infer_fail(in, FAULT_ATTRIBUTE_VALUE, "value has %" PRId64 " elements, expected 1",
                   value->count);
    }
}

/* Input 2 may be omitted in ONNX Runtime's own Range. */
static union element range_operand(struct infer *in, const struct calculator *calc, uint32_t slot)
{
    const struct fact *fact = infer_input(in, slot);
    const union element *elements = fact_small_elements(fact);

    if (!infer_has_input(in, slot))
        return element_from_whole(calc, dim_const(1));
    return elements && fact->dtype == calc->dtype ? elements[0] : ELEMENT_UNKNOWN;
}

/* Runtimes divide in double, and subtract in either type: the count stands if both agree. */
static struct dim real_steps(const struct calculator *calc, struct real start, struct real limit,
                             struct real delta)
{
    struct calculator wide = {calc->arena, calc->pool, DTYPE_DOUBLE};
    struct dim counts[2];

    for (int i = 0; i < 2; i++) {
        struct real span = real_add(i ? &wide : calc, limit, real_negate(calc, start));

        counts[i] = real_to_dim(calc->pool, real_div(&wide, span, delta), ROUND_UP);
    }
    return dim_same(counts[0], counts[1]) ? counts[0] : DIM_UNKNOWN;
}

/* Runtimes take lists of one, but ONNX's own inference refuses them if it can read all three. */
static bool check_range_ranks(struct infer *in)
{
    bool is_read = in->node->op->signature->domain == DOMAIN_ONNX;

    for (uint32_t slot = 0; slot < 3; slot++)
        is_read = is_read && value_tensor(node_input(in->node, slot));
    for (uint32_t slot = 0; slot < 3; slot++)
        if (!expect_scalar(in, slot) || !expect_rank(in, slot, 0, !is_read))
            return false;
    return true;
}

static void infer_range(struct infer *in)
{
    struct dim_pool *pool = in->pool;
    struct fact *out = infer_output(in, 0);
    struct calculator calc = calculator_for(in, out);
    struct dim *length = infer_set_rank(in, 0, 1);

    if (!check_range_ranks(in))
        return;

    union element start = range_operand(in, &calc, 0), limit = range_operand(in, &calc, 1),
                  delta = range_operand(in, &calc, 2);
    struct dim first = element_as_whole(out->dtype, start),
               step = element_as_whole(out->dtype, delta);
    if (dim_is_known(step) && !REQUIRE(in, dim_ne(pool, step, dim_const(0)), FAULT_INPUT_VALUE, 2,
                                       NO_SLOT, "delta is 0, so the range never ends"))
        return;

    struct dim steps = dtype_is_float(out->dtype)
                           ? real_steps(&calc, start.real, limit.real, delta.real)
                           : dim_ceil_div(pool, dim_sub(pool, limit.integer, first), step);
    if (!dim_is_known(steps)) {
        *length = infer_data_dependent(in, dim_const(0), DIM_UNKNOWN);
        return;
    }
    *length = dim_max(pool, steps, dim_const(0));
    track_spread(in, out, spread_of_progression(pool, first, step, steps));
}

static void infer_random(struct infer *in)
{
    infer_set_dtype(in, 0, infer_attr_dtype(in, "dtype", DTYPE_FLOAT));
    set_shape_from_list(in, 0);
}

/* A withdrawn operator of Caffe2. Its shape is an attribute, or an input's with more axes. */
static void infer_given_tensor_fill(struct infer *in)
{
    const struct fact *like = infer_input(in, 0);
    struct list extra = operand_list(in, NO_SLOT, "extra_shape");

    if (infer_attr(in, "shape")) {
        set_shape_from_list(in, NO_SLOT);
    } else if (!infer_attr_int(in, "input_as_shape", 0) && like->rank >= 0 &&
               extra.count <= LIMIT_RANK - like->rank && list_check_not_negative(in, &extra)) {
        struct dim *dims = infer_set_rank(in, 0, like->rank + extra.count);

        for (int i = 0; i < like->rank + extra.count; i++)
            dims[i] = i < like->rank ? like->dims[i] : extra.items[i - like->rank];
    }
}

static void infer_like(struct infer *in)
{
    infer_set_dtype(in, 0, infer_attr_dtype(in, "dtype", infer_input(in, 0)->dtype));
    infer_same_shape(in);
}

static void infer_eye_like(struct infer *in)
{
    if (expect_rank(in, 0, 2, 2))
        infer_like(in);
    if (infer_output(in, 0)->rank < 0)
        infer_set_rank(in, 0, 2);
}

static void infer_multinomial(struct infer *in)
{
    int64_t samples = infer_attr_int(in, "sample_size", 1);

    infer_set_dtype(in, 0, infer_attr_dtype(in, "dtype", DTYPE_INT32));
    if (samples < 0)
        infer_fail(in, FAULT_ATTRIBUTE_VALUE, "sample_size is %" PRId64 ", expected 0 or more",
                   samples);
    else if (expect_rank(in, 0, 2, 2))
        INFER_SHAPE(in, 0, infer_input_dim(in, 0, 0), dim_const(samples));
}

/* PyTorch builds the repeats of repeat_interleave this way. */
static void one_hot_elements(struct infer *in, int axis)
{
    const struct fact *indices = infer_input(in, 0), *values = infer_input(in, 2);
    const union element *at = fact_small_elements(indices), *off_on = fact_small_elements(values);
    struct fact *out = infer_output(in, 0);
    struct calculator calc = calculator_for(in, out);
    int count;

    if (!at || !off_on || in->has_failed || out->dtype != values->dtype)
        return;

    union element *to = track_elements(in, out, &count);
    for (int i = 0; to && i < count; i++) {
        int inner = elements_from_axis(out, axis + 1), depth = (int)out->dims[axis].constant;
        struct dim index =
            element_as_whole(indices->dtype, at[i / inner / depth * inner + i % inner]);

        /* Whether a negative index counts from the back depends on the opset and the runtime. */
        if (proved_at_least(in, index, 0))
            to[i] = element_select(&calc, dim_eq(in->pool, index, dim_const(i / inner % depth)),
                                   off_on[1], off_on[0]);
    }
}

static void infer_one_hot(struct infer *in)
{
    const struct fact *indices = infer_input(in, 0);
    struct dim values = count_of(in, 2);
    int axis;

    if (!expect_rank(in, 0, 1, LIMIT_RANK) || !expect_scalar(in, 1) || !expect_rank(in, 1, 0, 1) ||
        !expect_rank(in, 2, 1, 1))
        return;
    REQUIRE_EQUAL(in, values, dim_const(2), FAULT_SHAPE_MISMATCH, 2, NO_SLOT,
                  "values has shape %s, expected [2]: the off value and the on value",
                  infer_shape_text(in, 2));

    struct dim depth = operand_number(in, 1);
    if (!require_at_least(in, depth, 0)) {
        fail_between(in, FAULT_INPUT_VALUE, 1, NO_SLOT, "depth is %s, expected a number of classes",
                     dim_text(in->pool, depth));
        return;
    }
    if (indices->rank < 0 || indices->rank == LIMIT_RANK ||
        !expect_axis(in, "axis", infer_attr_int(in, "axis", -1), indices->rank + 1, &axis))
        return;

    struct dim *dims = infer_set_rank(in, 0, indices->rank + 1);
    for (int i = 0; i < indices->rank; i++)
        dims[i + (i >= axis)] = indices->dims[i];
    dims[axis] = depth;
    name_unknown_sizes(in, 0);
    one_hot_elements(in, axis);
}

const struct shape_function shapes_generators[] = {
    {DOMAIN_ONNX, "Bernoulli", infer_like},
    {DOMAIN_ONNX, "Constant", infer_constant},
    {DOMAIN_ONNX, "ConstantOfShape", infer_constant_of_shape},
    {DOMAIN_ONNX, "EyeLike", infer_eye_like},
    {DOMAIN_ONNX, "GivenTensorFill", infer_given_tensor_fill},
    {DOMAIN_ONNX, "Multinomial", infer_multinomial},
    {DOMAIN_ONNX, "OneHot", infer_one_hot},
    {DOMAIN_ONNX, "RandomNormal", infer_random},
    {DOMAIN_ONNX, "RandomNormalLike", infer_like},
    {DOMAIN_ONNX, "RandomUniform", infer_random},
    {DOMAIN_ONNX, "RandomUniformLike", infer_like},
    {DOMAIN_ONNX, "Range", infer_range},
    {DOMAIN_MICROSOFT, "Range", infer_range},
    {0},
};
