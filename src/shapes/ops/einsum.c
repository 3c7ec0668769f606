#include "shapes/nn/einsum.h"

static void infer_einsum(struct infer *in)
{
    struct einsum einsum;
    if (!einsum_solve(in, &einsum))
        return;
    const struct einsum_term *term = &einsum.output;
    int elided = term->ellipsis < 0 ? 0 : einsum.batch_rank;
    if (elided < 0)
        return;

    struct dim *dims = infer_set_rank(in, 0, term->count + elided);
    for (int i = 0; i < term->count; i++)
        dims[i < term->ellipsis ? i : i + elided] = einsum.sizes[term->labels[i]];
    for (int i = 0; i < elided; i++)
        dims[term->ellipsis + i] = einsum.batch[i];
}

const struct shape_function shapes_einsum[] = {
    {DOMAIN_ONNX, "Einsum", infer_einsum},
    {0},
};
