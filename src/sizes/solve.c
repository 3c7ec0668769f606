#include "dims/expr.h"
#include "sizes/scan.h"
#include "sizes/simple.h"

enum {
    ROUNDS = 3,
    MOST_COMPARED = 32, /* Constraints that are each tried against all the others. */
};

static struct sizes *sizes_new(const struct inference *inference)
{
    struct arena *arena = inference->arena;
    struct sizes *sizes = NEW(arena, struct sizes);

    *sizes = (struct sizes){.arena = arena,
                            .inference = inference,
                            .pool = dim_pool_new(arena),
                            .incomplete_at = inference->incomplete_at,
                            .simple = NEW(arena, struct simple_rules),
                            .effort = SIZES_EFFORT};
    for (size_t i = 0; i < dim_symbol_count(inference->pool); i++) {
        static const bool every = true;
        const struct dim_symbol *from = dim_symbol_at(inference->pool, i);

        if (from->kind != SYMBOL_INPUT)
            break;

        struct dim dim =
            dim_new_symbol(sizes->pool, from->label, from->kind, from->lowest, from->highest);
        struct stretch all = {dim_range(sizes->pool, dim), 1, &every};
        *PUSH(arena, sizes->symbols, sizes->n_symbols) = (struct size_symbol){
            .name = from->name,
            .label = from->label,
            .domain = all.range,
            .set = {arena_copy(arena, &all, 1, sizeof all), 1},
        };
    }
    sizes->values = NEW_ARRAY(arena, int64_t, sizes->n_symbols);
    return sizes;
}

/* The symbols that float rounding decides: they follow the inputs, in a way that is not solved. */
static uint64_t formula_bits(const struct dim_pool *pool)
{
    uint64_t bits = 0;

    for (size_t i = 0; i < dim_symbol_count(pool); i++)
        bits |= (uint64_t)(dim_symbol_at(pool, i)->formula != NULL) << i % 64;
    return bits;
}

/* `zeroed` is a symbol to write 0 for, or SIZE_MAX. */
static struct demands gather_demands(struct sizes *sizes, size_t zeroed)
{
    const struct inference *inference = sizes->inference;
    struct dim *symbols = NEW_ARRAY(sizes->arena, struct dim, sizes->n_symbols);
    struct demands demands = {0};

    if (!inference->n_conditions)
        return demands;
    for (size_t i = 0; i < sizes->n_symbols; i++)
        symbols[i] = i == zeroed ? dim_const(0) : dim_symbol_at(sizes->pool, i)->dim;

    struct copier copier = copier_start(inference->pool, symbols);
    uint64_t formulas = formula_bits(inference->pool);
    for (size_t i = 0; i < inference->n_conditions; i++) {
        const struct condition *condition = &inference->conditions[i];
        bool rests_on_data = dim_depends_on(inference->pool, condition->holds, SYMBOL_DATA);

        if (rests_on_data && !dim_depends_on(inference->pool, condition->holds, SYMBOL_INPUT) &&
            !(dim_symbol_bits(inference->pool, condition->holds) & formulas))
            continue;

        struct dim holds =
            rests_on_data ? DIM_UNKNOWN : dim_copy(sizes->pool, condition->holds, &copier);
        if (!demands_split(sizes->pool, &demands, holds, condition) && !sizes->incomplete_at)
            sizes->incomplete_at = condition->node;
    }
    return demands;
}

/* Of the plain lower bounds, and of the upper ones, keeps the tightest: a deep stack has many. */
static void drop_loose_bounds(const struct dim_pool *pool, struct demands *demands)
{
    struct dim bounds[2] = {0};
    size_t positions[2] = {0};
    size_t kept = 0;

    for (size_t i = 0; i < demands->count; i++) {
        const struct demand *demand = demands->items[i];
        const struct expr *expr = expr_at(pool, demand->holds.expr);
        struct dim bound = expr->operands[0];
        int side = dim_weight(pool, bound) - 1; /* x+c weighs 1, and c-x weighs 2. */

        if (expr->kind != KIND_GE || side > 1) {
            demands->items[kept++] = demand;
        } else if (bounds[side].expr != bound.expr) {
            bounds[side] = bound;
            positions[side] = kept;
            demands->items[kept++] = demand;
        } else if (bound.constant < bounds[side].constant) {
            bounds[side] = bound;
            demands->items[positions[side]] = demand;
        }
    }
    demands->count = kept;
}

static void keep_demands(struct scan *scan, uint64_t kept)
{
    int count = 0;

    for (int i = 0; i < scan->count; i++)
        if (kept >> i & 1)
            scan->demands[count++] = scan->demands[i];
    scan->count = count;
}

/* Narrows the symbol's set by more demands. Those that cannot be solved go to `unsolved`. */
static void solve_symbol(struct sizes *sizes, uint32_t index, struct demands *added,
                         struct demands *unsolved)
{
    struct size_symbol *symbol = &sizes->symbols[index];
    struct scan scan = {.moving = {index, index}, .domain = symbol->domain};
    size_t next = 0;

    for (size_t i = 0; i < symbol->because.count; i++)
        demands_add(sizes->arena, added, symbol->because.items[i]);
    demands_sort(added);
    drop_loose_bounds(sizes->pool, added);
    while (next < added->count && scan.count < SCAN_DEMANDS && sizes->effort > 0) {
        while (next < added->count && scan.count < SCAN_DEMANDS)
            scan.demands[scan.count++] = added->items[next++];
        while (scan.count && !scan_run(sizes, &scan)) {
            demands_add(sizes->arena, unsolved, scan.demands[scan.culprit]);
            keep_demands(&scan, ~((uint64_t)1 << scan.culprit));
        }
        keep_demands(&scan, scan.needed);
        if (scan.count)
            symbol->set = scan.set;
    }
    while (next < added->count)
        demands_add(sizes->arena, unsolved, added->items[next++]);
    if (scan.count)
        symbol->because.count = 0;
    for (int i = 0; i < scan.count; i++)
        demands_add(sizes->arena, &symbol->because, scan.demands[i]);
    if (!symbol->set.count && !sizes->conflict.count)
        sizes->conflict = symbol->because;
}

/* Solves the demands on single symbols, and gives back the others. */
static struct demands solve_singles(struct sizes *sizes, const struct demands *demands,
                                    struct demands *unsolved)
{
    struct demands *by_symbol = NEW_ARRAY(sizes->arena, struct demands, sizes->n_symbols);
    struct demands ties = {0};

    for (size_t i = 0; i < demands->count; i++) {
        const struct demand *demand = demands->items[i];

        if (demand->n_symbols)
            demands_add(sizes->arena,
                        demand->n_symbols > 1 ? &ties : &by_symbol[demand->symbols[0]], demand);
        else if (!sizes->conflict.count)
            demands_add(sizes->arena, &sizes->conflict, demand);
    }
    for (uint32_t i = 0; i < sizes->n_symbols; i++)
        if (by_symbol[i].count)
            solve_symbol(sizes, i, &by_symbol[i], unsolved);
    return ties;
}

static void assume_sets(struct sizes *sizes)
{
    struct dim_pool *pool = sizes->pool;

    for (size_t i = 0; i < sizes->n_symbols; i++) {
        const struct size_symbol *symbol = &sizes->symbols[i];
        struct dim dim = dim_symbol_at(pool, i)->dim;

        if (!symbol->because.count)
            continue;
        dim_assume(pool, dim_le(pool, dim_const(set_above(&symbol->set, 0)), dim));
        dim_assume(pool,
                   dim_le(pool, dim,
                          dim_const(symbol->set.stretches[symbol->set.count - 1].range.highest)));
        for (size_t j = 0; j < symbol->because.count; j++)
            dim_assume(pool, symbol->because.items[j]->holds);
    }
}

/* A tie that the sets refute: it conflicts with what made those sets. */
static void note_conflict(struct sizes *sizes, const struct demand *tie)
{
    demands_add(sizes->arena, &sizes->conflict, tie);
    for (size_t i = 0; i < tie->n_symbols; i++) {
        const struct demands *because = &sizes->symbols[tie->symbols[i]].because;

        for (size_t j = 0; j < because->count; j++)
            demands_add(sizes->arena, &sizes->conflict, because->items[j]);
    }
    demands_sort(&sizes->conflict);
}

/* What is left of each tie once every symbol is within its set. */
static struct demands simplify_ties(struct sizes *sizes, const struct demands *ties)
{
    struct dim_pool *pool = sizes->pool;
    struct demands simpler = {0};

    assume_sets(sizes);
    for (size_t i = 0; i < ties->count && !sizes->conflict.count; i++) {
        const struct demand *tie = ties->items[i];
        struct dim holds = dim_resolve(pool, tie->holds);

        if (dim_is(holds, 0))
            note_conflict(sizes, tie);
        else if (dim_weight(pool, holds) >= dim_weight(pool, tie->holds) ||
                 !demands_split(pool, &simpler, holds, tie->origin))
            demands_add(sizes->arena, &simpler, tie);
    }
    dim_forget_assumptions(pool);
    return simpler;
}

/* Drops each tie that the others and the sets imply, the latest first. */
static void drop_implied(struct sizes *sizes, struct demands *ties)
{
    for (size_t i = ties->count; i-- > 0 && ties->count > 1 && ties->count <= MOST_COMPARED;) {
        assume_sets(sizes);
        for (size_t j = 0; j < ties->count; j++)
            if (j != i)
                dim_assume(sizes->pool, ties->items[j]->holds);
        if (dim_is(dim_resolve(sizes->pool, ties->items[i]->holds), 1))
            memmove(&ties->items[i], &ties->items[i + 1],
                    (--ties->count - i) * sizeof *ties->items);
        dim_forget_assumptions(sizes->pool);
    }
}

struct sizes *sizes_with_constraints(const struct sizes *sizes, struct demands constraints)
{
    struct sizes *copy = arena_copy(sizes->arena, sizes, 1, sizeof *sizes);

    copy->constraints = constraints;
    copy->symbols =
        arena_copy(sizes->arena, sizes->symbols, sizes->n_symbols, sizeof *sizes->symbols);
    for (size_t i = 0; i < copy->n_symbols; i++)
        copy->symbols[i].constraints = (struct demands){0};
    for (size_t i = 0; i < constraints.count; i++) {
        const struct demand *tie = constraints.items[i];

        for (size_t j = 0; j < tie->n_symbols; j++)
            demands_add(sizes->arena, &copy->symbols[tie->symbols[j]].constraints, tie);
    }
    return copy;
}

static struct sizes *solve(const struct inference *inference, size_t zeroed)
{
    struct sizes *sizes = sizes_new(inference);
    struct demands all = gather_demands(sizes, zeroed);
    struct demands constraints = {0};
    struct demands ties = solve_singles(sizes, &all, &constraints);

    for (int round = 0; round < ROUNDS && ties.count && !sizes->conflict.count; round++) {
        all = simplify_ties(sizes, &ties);
        ties = solve_singles(sizes, &all, &constraints);
        if (ties.count == all.count)
            break;
    }
    if (sizes->conflict.count)
        return sizes;
    for (size_t i = 0; i < ties.count; i++)
        demands_add(sizes->arena, &constraints, ties.items[i]);
    demands_sort(&constraints);
    drop_implied(sizes, &constraints);
    return sizes_with_constraints(sizes, constraints);
}

struct sizes *sizes_solve(const struct inference *inference)
{
    return solve(inference, SIZE_MAX);
}

struct sizes *sizes_solve_at_zero(const struct inference *inference, uint32_t symbol)
{
    return solve(inference, symbol);
}
