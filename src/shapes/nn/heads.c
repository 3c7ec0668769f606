#include "shapes/nn/heads.h"

enum { QUERY, KEY, VALUE };

bool read_heads(struct infer *in, uint32_t slot, const char *name, struct heads *heads)
{
    const struct fact *fact = infer_input(in, slot);
    *heads = (struct heads){.batch = infer_input_dim(in, slot, 0)};
    if (fact->rank == 4)
        *heads = (struct heads){fact->dims[0], fact->dims[1], fact->dims[2], fact->dims[3]};
    if (fact->rank != 3)
        return expect_rank(in, slot, 3, 4);

    int64_t count = 0;
    if (!infer_attr(in, name)) {
        fail_between(in, FAULT_INPUT_RANK, slot, NO_SLOT, "%s has rank 3, so %s must be given",
                     operand_text(in, slot), name);
        return false;
    }
    if (!read_positive(in, name, &count))
        return false;
    heads->count = dim_const(count);
    heads->length = fact->dims[1];
    return expect_parts(in, slot, 2, name, count, &heads->size);
}

bool check_heads(struct infer *in, const struct heads *query, const struct heads *key,
                 const struct heads *value)
{
    return expect_equal(in, QUERY, query->batch, KEY, key->batch, "batch size") &&
           expect_equal(in, KEY, key->batch, VALUE, value->batch, "batch size") &&
           expect_equal(in, QUERY, query->size, KEY, key->size, "head size") &&
           expect_equal(in, KEY, key->count, VALUE, value->count, "heads") &&
           expect_equal(in, KEY, key->length, VALUE, value->length, "sequence length") &&
           REQUIRE(in, dim_divides(in->pool, key->count, query->count), FAULT_SHAPE_MISMATCH, QUERY,
                   KEY, "%s has %s heads, expected a multiple of the %s of %s",
                   operand_text(in, QUERY), dim_text(in->pool, query->count),
                   dim_text(in->pool, key->count), operand_text(in, KEY));
}

bool read_head_counts(struct infer *in, const char *query_name, int64_t *query, int64_t *shared)
{
    *query = *shared = 1;
    if (!expect_attr_range(in, query_name, 1, INT32_MAX) || !read_positive(in, query_name, query) ||
        !read_positive(in, "kv_num_heads", shared))
        return false;
    if (*query % *shared == 0)
        return true;
    infer_fail(in, FAULT_ATTRIBUTE_VALUE,
               "%s is %" PRId64 ", expected a multiple of kv_num_heads (%" PRId64 ")", query_name,
               *query, *shared);
    return false;
}

bool check_caches(struct infer *in, uint32_t slot, const struct heads *key,
                  const struct heads *value)
{
    struct dim length = infer_input_dim(in, slot, 2);
    bool is_packed = !infer_has_input(in, VALUE);
    return expect_together(in, slot, slot + 1) &&
           EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, slot, is_packed ? QUERY : KEY, key->batch,
                        key->count, length, key->size) &&
           EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, slot + 1, slot, value->batch, value->count,
                        length, value->size);
}

struct dim cache_length(struct infer *in, uint32_t slot, int axis)
{
    return infer_has_input(in, slot) ? infer_input_dim(in, slot, axis) : dim_const(0);
}

void set_heads(struct infer *in, uint32_t output, const struct heads *heads, struct dim length)
{
    INFER_SHAPE(in, output, heads->batch, heads->count, length, heads->size);
}
