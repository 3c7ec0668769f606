/* Optional values. From opset 18 their readers also take a plain tensor or sequence. */
#include "shapes/expect.h"

static void infer_optional(struct infer *in)
{
    const struct attr *attr = infer_attr(in, "type");
    bool is_present = infer_has_input(in, 0);
    struct fact element = *infer_input(in, 0);

    if (in->has_failed)
        return;
    if (!is_present && (!attr || attr->type != ATTR_TYPE || !attr->count)) {
        infer_fail(in, FAULT_OPERATOR_ARGUMENTS,
                   "Optional has neither an input nor the attribute 'type', expected one of them");
        return;
    }
    if (!is_present)
        element = fact_of_type(in->arena, attr->types[0]);
    *infer_output(in, 0) =
        fact_of_container(in->arena, TYPE_OPTIONAL, &element, dim_const(is_present), NULL);
}

static struct dim has_element(struct infer *in)
{
    const struct fact *input = infer_input(in, 0);

    if (!infer_has_input(in, 0))
        return dim_const(0);
    if (input->kind == TYPE_OPTIONAL)
        return dim_ne(in->pool, input->container->length, dim_const(0));
    return input->kind ? dim_const(1) : DIM_UNKNOWN;
}

static void infer_optional_has_element(struct infer *in)
{
    struct dim *answer = NEW(in->arena, struct dim);

    *answer = has_element(in);
    infer_set_rank(in, 0, 0);
    infer_output(in, 0)->contents = contents_of_dims(in->arena, answer, 1);
}

static void infer_optional_get_element(struct infer *in)
{
    const struct fact *input = infer_input(in, 0);

    if (in->has_failed)
        return;
    *infer_output(in, 0) = input->kind == TYPE_OPTIONAL ? input->container->element : *input;
    if (dim_is(has_element(in), 0))
        fail_between(in, FAULT_INPUT_VALUE, 0, NO_SLOT, "the optional is empty");
}

const struct shape_function shapes_optional[] = {
    {DOMAIN_ONNX, "Optional", infer_optional},
    {DOMAIN_ONNX, "OptionalGetElement", infer_optional_get_element},
    {DOMAIN_ONNX, "OptionalHasElement", infer_optional_has_element},
    {0},
};
