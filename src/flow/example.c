#include "flow/example.h"

enum { STAND_IN = 128 * 3 * 5 * 7, LARGEST = 1 << 30 };

struct example example_new(const struct inference *inference)
{
    size_t count = input_symbol_count(inference->pool);
    struct example example = {count, NEW_ARRAY(inference->arena, int64_t, count + 1),
                              NEW_ARRAY(inference->arena, int64_t, count + 1), 0};

    for (size_t i = 0; i < count; i++)
        example.values[i] = STAND_IN;
    return example;
}

bool example_value(const struct example *example, struct dim_pool *pool, struct dim size,
                   int64_t *value)
{
    return (dim_is_const(size) || size_is_dynamic(pool, size)) &&
           dim_evaluate(pool, size, example->values, value);
}

bool example_knows(const struct example *example, const struct dim_pool *pool, struct dim size)
{
    for (size_t i = 0; i < example->count; i++)
        if (!example->lowest[i] && dim_mentions(pool, size, i))
            return false;
    return true;
}

bool example_touches(const struct example *example, const struct dim_pool *pool, struct dim size)
{
    for (size_t i = 0; i < example->count; i++)
        if (example->lowest[i] && dim_mentions(pool, size, i))
            return true;
    return false;
}

/* The symbol that is left to solve for: the only unknown one, or else the only one. */
static int open_symbol(const struct example *example, const struct dim_pool *pool, struct dim size)
{
    int found = -1;

    for (size_t i = 0; i < example->count; i++) {
        if (example->lowest[i] || !dim_mentions(pool, size, i))
            continue;
        if (found >= 0)
            return -1;
        found = (int)i;
    }
    return found >= 0 ? found : size_symbol(pool, size);
}

/* The least value of the symbol, from `low` to `high`, at which a growing size passes `limit`. */
static int64_t first_above(struct example *example, struct dim_pool *pool, struct dim size,
                           int symbol, int64_t low, int64_t high, int64_t limit)
{
    while (low <= high) {
        int64_t value, middle = example->values[symbol] = low + (high - low) / 2;

        if (example_value(example, pool, size, &value) && value <= limit)
            low = middle + 1;
        else
            high = middle - 1;
    }
    return low;
}

bool example_learn(struct example *example, struct dim_pool *pool, struct dim size, int64_t value)
{
    int symbol = open_symbol(example, pool, size);
    int64_t found;

    if (symbol < 0 || value < 1)
        return example_knows(example, pool, size) && example_value(example, pool, size, &found) &&
               found == value;

    int64_t before = example->values[symbol], low = MAX(example->lowest[symbol], 1);
    int64_t high = example->lowest[symbol] ? before : LARGEST;
    int64_t first = first_above(example, pool, size, symbol, low, high, value - 1);
    int64_t last = first_above(example, pool, size, symbol, low, high, value) - 1;

    example->values[symbol] = last;
    if (first > last || last == LARGEST || !example_value(example, pool, size, &found) ||
        found != value) {
        example->values[symbol] = before;
        return false;
    }
    example->n_lessons += !example->lowest[symbol] || last != before;
    example->lowest[symbol] = first;
    return true;
}
