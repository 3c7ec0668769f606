/* Halves the ranges until bounds decide each constraint, or a size is found that breaks it. */
#include "sizes/cover.h"

#include "dims/expr.h"
#include "sizes/search.h"

enum { CORNERS = 64, MOST_HALVINGS = 200, COST_OF_BOUNDS = 8 };

int64_t range_near_end(struct range range, unsigned which)
{
    int64_t highest = MIN(range.highest, MAX(range.lowest, LARGE_SIZE));
    const int64_t sizes[] = {highest, range.lowest, range.lowest + (range.lowest < highest),
                             highest - (range.lowest < highest)};

    return sizes[which % 4];
}

/* Each pair of bits in `corner` places a marked symbol. The others may be anything, even 0. */
static bool fails_at(struct sizes *sizes, const struct demand *tie, const bool *is_marked,
                     unsigned corner)
{
    struct range ranges[DEMAND_SYMBOLS];
    unsigned n_marked = 0;

    for (size_t i = 0; i < tie->n_symbols; i++) {
        uint32_t symbol = tie->symbols[i];
        struct range domain = sizes->symbols[symbol].domain;

        sizes->values[symbol] =
            is_marked[symbol] ? range_near_end(domain, corner >> (2 * (n_marked++ % 3))) : 0;
        ranges[i] = is_marked[symbol] ? range_of(sizes->values[symbol]) : domain;
    }
    return n_marked && !demand_is_met(sizes->pool, tie, sizes->values) &&
           demand_range(sizes->pool, tie, ranges).highest == 0;
}

static bool find_gap(struct sizes *sizes, const bool *is_marked, int64_t *values,
                     const struct demand **blamed)
{
    for (size_t i = 0; i < sizes->n_symbols; i++) {
        const struct size_symbol *symbol = &sizes->symbols[i];

        values[i] = is_marked[i] ? set_first_gap(&symbol->set, symbol->domain) : NO_SIZE;
        for (size_t j = 0; j < symbol->because.count && values[i] != NO_SIZE; j++) {
            *blamed = symbol->because.items[j];
            if (!demand_is_met(sizes->pool, *blamed, values))
                return true;
        }
        values[i] = NO_SIZE;
    }
    return false;
}

static bool fails_at_a_corner(struct sizes *sizes, const struct demand *tie, const bool *is_marked)
{
    for (unsigned corner = 0; corner < CORNERS; corner++)
        if (fails_at(sizes, tie, is_marked, corner))
            return true;
    return false;
}

/* The widest range is halved first, but an endless one last: bounds may decide it as it is. */
static int64_t urgency(struct range range)
{
    return range.highest == INT64_MAX ? 1 : 2 * MIN(range.highest - range.lowest, LARGE_SIZE);
}

/* `box` has a range for each symbol of the demand. A failure is left in sizes->values. */
static enum cover cover_box(struct sizes *sizes, const struct demand *demand, struct range *box,
                            int depth)
{
    size_t widest = 0;

    for (size_t i = 0; i < demand->n_symbols; i++) {
        sizes->values[demand->symbols[i]] = box[i].lowest;
        if (urgency(box[i]) > urgency(box[widest]))
            widest = i;
    }
    if (!demand_is_met(sizes->pool, demand, sizes->values))
        return COVER_FAILS;
    if (!demand->n_symbols || box[widest].lowest == box[widest].highest)
        return COVER_PROVED;
    sizes->effort -= COST_OF_BOUNDS * dim_weight(sizes->pool, demand->holds);
    if (sizes->effort <= 0 || depth > MOST_HALVINGS)
        return COVER_OPEN;
    if (demand_range(sizes->pool, demand, box).lowest == 1)
        return COVER_PROVED;

    struct range whole = box[widest];
    int64_t middle = whole.lowest + (whole.highest - whole.lowest) / 2;
    box[widest].highest = middle;

    enum cover result = cover_box(sizes, demand, box, depth + 1);
    box[widest] = (struct range){middle + 1, whole.highest};
    if (result == COVER_PROVED)
        result = cover_box(sizes, demand, box, depth + 1);
    box[widest] = whole;
    return result;
}

static enum cover cover_demand(struct sizes *sizes, const struct demand *demand)
{
    struct range box[DEMAND_SYMBOLS];

    arena_poll(sizes->arena);
    for (size_t i = 0; i < demand->n_symbols; i++)
        box[i] = sizes->symbols[demand->symbols[i]].domain;
    return cover_box(sizes, demand, box, 0);
}

static size_t count_marked(const struct demand *demand, const bool *is_marked)
{
    size_t count = 0;

    for (size_t i = 0; i < demand->n_symbols; i++)
        count += is_marked[demand->symbols[i]];
    return count;
}

/* Whether the truth value holds throughout the ranges, with the copier's choice for the others. */
static bool holds_with(struct sizes *sizes, struct dim holds, struct copier *copier)
{
    struct demands parts = {0};

    if (!demands_split(sizes->pool, &parts, dim_copy(sizes->pool, holds, copier), NULL))
        return false;
    for (size_t i = 0; i < parts.count; i++)
        if (cover_demand(sizes, parts.items[i]) != COVER_PROVED)
            return false;
    return true;
}

/* `choice` gives each unmarked symbol as a number, or in terms of the marked ones. */
static bool choice_works(struct sizes *sizes, const bool *is_marked, const struct dim *choice)
{
    struct copier copier = copier_start(sizes->pool, choice);

    for (size_t i = 0; i < sizes->n_symbols; i++) {
        const struct demands *because = &sizes->symbols[i].because;

        if (is_marked[i] || dim_is_const(choice[i]))
            continue;
        if (dim_range(sizes->pool, choice[i]).lowest < 1)
            return false;
        for (size_t j = 0; j < because->count; j++)
            if (!holds_with(sizes, because->items[j]->holds, &copier))
                return false;
    }
    for (size_t i = 0; i < sizes->constraints.count; i++) {
        const struct demand *tie = sizes->constraints.items[i];

        if (count_marked(tie, is_marked) < tie->n_symbols &&
            !holds_with(sizes, tie->holds, &copier))
            return false;
    }
    return true;
}

/* Solves a linear tie, such as total == past+seq, for an unmarked symbol that then comes out >= 1.
 */
static void follow_tie(struct sizes *sizes, const struct demand *tie, const bool *is_marked,
                       struct dim *choice)
{
    struct dim_pool *pool = sizes->pool;
    const struct demand *usual = demand_usual(pool, tie);
    enum expr_kind kind = expr_kind(pool, usual->holds);
    struct sum sum;

    if ((kind != KIND_EQ && kind != KIND_GE) || !demand_is_linear(pool, usual))
        return;

    struct dim zero = expr_at(pool, usual->holds.expr)->operands[0];
    sum_start(pool, &sum, zero);
    for (int i = 0; i < sum.count; i++) {
        struct term term = sum.terms[i];
        uint32_t symbol = expr_at(pool, term.atom)->symbol;

        if (is_marked[symbol] || !dim_is_const(choice[symbol]) || imaxabs(term.times) != 1 ||
            (kind == KIND_GE && term.times < 0))
            continue;

        struct dim solved = dim_add_scaled(pool, dim_of(term.atom), zero, -term.times);
        struct copier copier = copier_start(pool, choice);
        solved = dim_copy(pool, solved, &copier);
        if (!dim_is_const(solved) && dim_range(pool, solved).lowest >= 1) {
            choice[symbol] = solved;
            return;
        }
    }
}

/* `start` has a working size for each unmarked symbol. */
static bool others_can_follow(struct sizes *sizes, const bool *is_marked, const int64_t *start)
{
    enum { MOST_FOLLOWED = 16 };
    struct dim *choice = NEW_ARRAY(sizes->arena, struct dim, sizes->n_symbols);

    for (size_t i = 0; i < sizes->n_symbols; i++)
        choice[i] = is_marked[i] ? dim_symbol_at(sizes->pool, i)->dim : dim_const(start[i]);
    if (choice_works(sizes, is_marked, choice))
        return true;
    for (size_t i = 0; i < MIN(sizes->constraints.count, MOST_FOLLOWED); i++)
        follow_tie(sizes, sizes->constraints.items[i], is_marked, choice);
    return choice_works(sizes, is_marked, choice);
}

static bool others_can_suit(struct sizes *sizes, const bool *is_marked)
{
    int64_t *least = sizes_no_values(sizes);

    for (size_t i = 0; i < sizes->n_symbols; i++)
        least[i] = set_above(&sizes->symbols[i].set, 0);
    if (others_can_follow(sizes, is_marked, least))
        return true;

    const int64_t *example = sizes_example(sizes);
    return example && others_can_follow(sizes, is_marked, example);
}

enum cover sizes_cover(struct sizes *sizes, const bool *is_marked, int64_t *values,
                       const struct demand **blamed)
{
    const struct demand *open = NULL, *shared = NULL;

    if (find_gap(sizes, is_marked, values, blamed))
        return COVER_FAILS;
    for (size_t i = 0; i < sizes->constraints.count; i++) {
        const struct demand *tie = *blamed = sizes->constraints.items[i];
        size_t n_marked = count_marked(tie, is_marked);
        enum cover result = COVER_PROVED;

        if (fails_at_a_corner(sizes, tie, is_marked))
            result = COVER_FAILS;
        else if (n_marked == tie->n_symbols)
            result = cover_demand(sizes, tie);
        else if (n_marked)
            shared = tie;
        for (size_t j = 0; j < tie->n_symbols && result == COVER_FAILS; j++)
            if (is_marked[tie->symbols[j]])
                values[tie->symbols[j]] = sizes->values[tie->symbols[j]];
        if (result == COVER_FAILS)
            return result;
        if (result == COVER_OPEN && !open)
            open = tie;
    }
    if (!open && shared && !others_can_suit(sizes, is_marked))
        open = shared;
    *blamed = open;
    return open ? COVER_OPEN : COVER_PROVED;
}
