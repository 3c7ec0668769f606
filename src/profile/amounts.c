#include "profile/amounts.h"

struct amount amount_in_table(struct amounts *amounts, struct dim dim)
{
    if (!dim_is_known(dim))
        return (struct amount){0};

    uint64_t hash = ((uint64_t)dim.constant * 31 + dim.expr) * UINT64_C(0x9e3779b97f4a7c15);
    struct amount *recent = &amounts->recent[(hash >> 32) % ARRAY_LEN(amounts->recent)];
    if (!dim_same(amount_dim(amounts, *recent), dim)) {
        *PUSH_ALONE(amounts->arena, amounts->table, amounts->count) = dim;
        recent->code = 2 * amounts->count;
    }
    return *recent;
}

bool amounts_evaluate(struct amounts *amounts, struct dim_pool *pool, const int64_t *values)
{
    int64_t *results = NEW_ARRAY(amounts->arena, int64_t, amounts->count);
    uint64_t round = 0;

    for (uint32_t i = 0; i < amounts->count; i++)
        if (!dim_evaluate_more(pool, amounts->table[i], values, &round, &results[i]))
            return false;
    for (uint32_t i = 0; i < amounts->count; i++)
        amounts->table[i] = dim_const(results[i]);
    return true;
}
