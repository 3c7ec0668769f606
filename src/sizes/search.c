#include "sizes/search.h"

#include "sizes/scan.h"
#include "sizes/simple.h"

#include <math.h>

enum {
    USUAL_LENGTH = 16,
    USUAL_SIDE = 224,
    USUAL_MAP_SIDE = 64, /* Of anything with several free axes but an RGB image. */
    MOST_MOVED = 8,      /* Of one constraint's symbols. */
    MOST_SWEPT = 400,
    GRID = 64, /* Round sizes tried for each of two symbols. */
};

int64_t *sizes_no_values(const struct sizes *sizes)
{
    int64_t *values = NEW_ARRAY(sizes->arena, int64_t, sizes->n_symbols);

    for (size_t i = 0; i < sizes->n_symbols; i++)
        values[i] = NO_SIZE;
    return values;
}

/* What a person would try first: a batch of 1, an image of 224, a short sequence. */
static int64_t *sizes_usual(const struct sizes *sizes)
{
    const struct inference *inference = sizes->inference;
    const struct graph *graph = inference->model->graph;
    int64_t *values = NEW_ARRAY(sizes->arena, int64_t, sizes->n_symbols);

    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct fact *fact = inference_fact(inference, graph->inputs[i].value);
        int n_free = 0;
        int side = USUAL_MAP_SIDE;

        for (int axis = 0; axis < fact->rank; axis++) {
            n_free += axis > 0 && !dim_is_const(fact->dims[axis]);
            if (dim_is(fact->dims[axis], 3))
                side = USUAL_SIDE;
        }
        for (int axis = 0; axis < fact->rank; axis++) {
            int symbol = dim_as_symbol(inference->pool, fact->dims[axis]);

            if (symbol >= 0 && (size_t)symbol < sizes->n_symbols && !values[symbol])
                values[symbol] = axis == 0 ? 1 : n_free > 1 ? side : USUAL_LENGTH;
        }
    }
    for (size_t i = 0; i < sizes->n_symbols; i++)
        values[i] = MAX(values[i], 1);
    return values;
}

static void add_to_scan(struct scan *scan, const struct demand *demand)
{
    if (scan->count < SCAN_DEMANDS)
        scan->demands[scan->count++] = demand;
}

/*
 * The sizes that two symbols, or one, can take together. The constraints after `goal`, if it is
 * given, are left out: each is mended in its turn.
 */
static bool scan_line(struct sizes *sizes, const int64_t *values, const struct demand *goal,
                      const uint32_t moving[2], struct size_set *set)
{
    struct scan scan = {.moving = {moving[0], moving[1]}, .domain = RANGE_ALL};

    if (goal)
        add_to_scan(&scan, goal);
    for (int i = 0; i < 1 + (moving[0] != moving[1]); i++) {
        const struct size_symbol *symbol = &sizes->symbols[moving[i]];

        scan.domain = range_meet(scan.domain, symbol->domain);
        for (size_t j = 0; j < symbol->because.count; j++)
            add_to_scan(&scan, symbol->because.items[j]);
        for (size_t j = 0; j < MIN(symbol->constraints.count, SCAN_DEMANDS) &&
                           symbol->constraints.items[j] != goal;
             j++)
            add_to_scan(&scan, symbol->constraints.items[j]);
    }
    for (int i = 0; i < scan.count; i++)
        for (size_t j = 0; j < scan.demands[i]->n_symbols; j++)
            sizes->values[scan.demands[i]->symbols[j]] = values[scan.demands[i]->symbols[j]];
    if (scan.count == SCAN_DEMANDS || scan.domain.lowest > scan.domain.highest ||
        !scan_run(sizes, &scan))
        return false;
    *set = scan.set;
    return true;
}

bool sizes_along(struct sizes *sizes, const int64_t *values, uint32_t symbol,
                 const struct demand *last, struct size_set *set)
{
    return scan_line(sizes, values, last, (const uint32_t[]){symbol, symbol}, set) && set->count;
}

/* A size for `a` and `b` together that meets the goal; NO_SIZE if there is none. */
static int64_t size_for(struct sizes *sizes, const int64_t *values, const struct demand *goal,
                        uint32_t a, uint32_t b)
{
    struct size_set set;

    if (!scan_line(sizes, values, goal, (const uint32_t[]){a, b}, &set))
        return NO_SIZE;
    return set_choose(&set, values[a]);
}

/* Moves the one symbol that has to change least. */
static bool move_one(struct sizes *sizes, int64_t *values, const struct demand *goal)
{
    int64_t best = NO_SIZE;
    uint32_t moved = 0;
    double least = 0;

    for (size_t i = 0; i < MIN(goal->n_symbols, MOST_MOVED); i++) {
        uint32_t symbol = goal->symbols[goal->n_symbols - 1 - i];
        int64_t size = size_for(sizes, values, goal, symbol, symbol);
        double change =
            (double)MAX(size, values[symbol]) / (double)MAX(MIN(size, values[symbol]), 1);

        if (size != NO_SIZE && (best == NO_SIZE || change < least)) {
            best = size;
            moved = symbol;
            least = change;
        }
    }
    if (best != NO_SIZE)
        values[moved] = best;
    return best != NO_SIZE;
}

/* Gives the last two symbols one size, as for a square image. */
static bool move_pair(struct sizes *sizes, int64_t *values, const struct demand *goal)
{
    const uint32_t *pair = &goal->symbols[goal->n_symbols - 2];
    int64_t size = size_for(sizes, values, goal, pair[0], pair[1]);

    if (size != NO_SIZE)
        values[pair[0]] = values[pair[1]] = size;
    return size != NO_SIZE;
}

/* Tries size after size for one symbol, downwards and then upwards, until another can follow. */
static bool sweep(struct sizes *sizes, int64_t *values, const struct demand *goal)
{
    const uint32_t *pair = &goal->symbols[goal->n_symbols - 2];
    const struct size_set *set = &sizes->symbols[pair[0]].set;
    int64_t start = values[pair[0]];

    for (int direction = -1; direction <= 1; direction += 2) {
        values[pair[0]] = start;
        for (int i = 0; i < MOST_SWEPT && sizes->effort > 0; i++) {
            values[pair[0]] =
                (direction < 0 ? set_below : set_above)(set, values[pair[0]] + direction);
            if (values[pair[0]] == NO_SIZE)
                break;

            int64_t size = size_for(sizes, values, goal, pair[1], pair[1]);
            if (size != NO_SIZE) {
                values[pair[0]] = start;
                values[pair[1]] = size;
                values[pair[0]] = size_for(sizes, values, goal, pair[0], pair[0]);
                return values[pair[0]] != NO_SIZE;
            }
        }
    }
    values[pair[0]] = start;
    return false;
}

static bool meets_all(struct sizes *sizes, const int64_t *values, uint32_t symbol)
{
    const struct demands *constraints = &sizes->symbols[symbol].constraints;

    for (size_t i = 0; i < constraints->count; i++)
        if (!demand_is_met(sizes->pool, constraints->items[i], values))
            return false;
    return set_has(&sizes->symbols[symbol].set, values[symbol]);
}

/* Between round sizes of the set, such that the grid reaches `size`. */
static int64_t grid_step(const struct size_set *set, int64_t size)
{
    int64_t step = MAX(set_multiple(set), 1);

    while (step < 8 || step * GRID < MIN(size, LARGE_SIZE))
        step *= 2;
    return step;
}

/* How far a size is from the one wanted. Being round makes up for a little of that. */
static double distance(int64_t size, int64_t wanted)
{
    double ratio = (double)MAX(size, wanted) / (double)MAX(MIN(size, wanted), 1);

    return ratio * (1 - 0.05 * MIN(__builtin_ctzll((uint64_t)size), 5));
}

/* Moves both sides of an image, so that it keeps its proportions as far as it can. */
static bool move_in_proportion(struct sizes *sizes, int64_t *values, const uint32_t pair[2])
{
    const int64_t wanted[] = {values[pair[0]], values[pair[1]]};
    const int64_t steps[] = {grid_step(&sizes->symbols[pair[0]].set, wanted[0]),
                             grid_step(&sizes->symbols[pair[1]].set, wanted[1])};
    int64_t best[] = {wanted[0], wanted[1]};
    double least = INFINITY;

    for (int i = 0; i < GRID * GRID && sizes->effort > 0; i++) {
        int64_t a = values[pair[0]] = (i / GRID + 1) * steps[0];
        int64_t b = values[pair[1]] = (i % GRID + 1) * steps[1];
        double cost = distance(a, wanted[0]) + distance(b, wanted[1]);

        sizes->effort -= 16;
        if (cost < least && meets_all(sizes, values, pair[0]) &&
            meets_all(sizes, values, pair[1])) {
            least = cost;
            best[0] = a;
            best[1] = b;
        }
    }
    values[pair[0]] = best[0];
    values[pair[1]] = best[1];
    return least < INFINITY;
}

static bool mend(struct sizes *sizes, int64_t *values, const struct demand *goal)
{
    if (goal->n_symbols == 1)
        return move_one(sizes, values, goal);

    const uint32_t *pair = &goal->symbols[goal->n_symbols - 2];
    if (!demand_is_linear(sizes->pool, goal) &&
        MIN(values[pair[0]], values[pair[1]]) > USUAL_LENGTH &&
        move_in_proportion(sizes, values, pair))
        return true;
    if (values[pair[0]] == values[pair[1]] && move_pair(sizes, values, goal))
        return true;
    return move_one(sizes, values, goal) || move_pair(sizes, values, goal) ||
           sweep(sizes, values, goal);
}

static bool repair(struct sizes *sizes, int64_t *values)
{
    const struct demands *constraints = &sizes->constraints;

    for (size_t i = 0; i < sizes->n_symbols; i++)
        values[i] = set_choose(&sizes->symbols[i].set, values[i]);
    for (size_t i = 0; i < constraints->count; i++)
        if (!demand_is_met(sizes->pool, constraints->items[i], values) &&
            !mend(sizes, values, constraints->items[i]))
            return false;
    for (size_t i = 0; i < constraints->count; i++)
        if (!demand_is_met(sizes->pool, constraints->items[i], values))
            return false;
    return true;
}

bool sizes_repair(struct sizes *sizes, int64_t *values)
{
    int64_t *start = arena_copy(sizes->arena, values, sizes->n_symbols, sizeof *values);
    struct demands usual = {0};

    if (sizes->conflict.count)
        return false;

    const struct simple_rule *simple = sizes_simple_rules(sizes);
    for (size_t i = 0; simple && i < sizes->n_symbols; i++)
        values[i] = simple[i].step ? simple_rule_choose(simple[i], values[i])
                                   : set_choose(&sizes->symbols[i].set, values[i]);
    if (simple)
        return true;

    /* Sizes that work only by an accident of broadcasting are the last resort. */
    for (size_t i = 0; i < sizes->constraints.count; i++)
        demands_add(sizes->arena, &usual, demand_usual(sizes->pool, sizes->constraints.items[i]));
    if (repair(sizes_with_constraints(sizes, usual), values))
        return true;
    memcpy(values, start, sizes->n_symbols * sizeof *values);
    return repair(sizes, values);
}

int64_t *sizes_example(struct sizes *sizes)
{
    int64_t *values = sizes_usual(sizes);

    if (sizes_repair(sizes, values))
        return values;
    for (size_t i = 0; i < sizes->n_symbols; i++)
        values[i] = 1;
    return sizes_repair(sizes, values) ? values : NULL;
}
