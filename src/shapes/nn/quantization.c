#include "shapes/nn/quantization.h"

bool expect_per_tensor(struct infer *in, uint32_t first, uint32_t last)
{
    for (uint32_t slot = first; slot <= last; slot++)
        if (!expect_count(in, FAULT_QUANT_PARAM_SHAPE, slot, NO_SLOT, dim_const(1)) ||
            !expect_rank(in, slot, 0, 1))
            return false;
    return true;
}

bool expect_per_channel(struct infer *in, uint32_t slot, uint32_t data, struct dim channels)
{
    return rank_of(in, slot) < 0 ||
           REQUIRE(
               in,
               rank_of(in, slot) > 1 ? dim_const(0)
                                     : is_either(in, count_of(in, slot), dim_const(1), channels),
               FAULT_QUANT_PARAM_SHAPE, slot, data,
               "%s has shape %s, expected a scalar or [%s] for %s", infer_input_name(in, slot),
               infer_shape_text(in, slot), dim_text(in->pool, channels), operand_text(in, data));
}

bool read_block_size(struct infer *in, int64_t *size)
{
    *size = infer_attr_int(in, "block_size", *size);
    if (*size >= 16 && (*size & (*size - 1)) == 0)
        return true;
    infer_fail(in, FAULT_ATTRIBUTE_VALUE,
               "block_size is %" PRId64 ", expected a power of 2, at least 16", *size);
    return false;
}
