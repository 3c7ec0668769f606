#include "sizes/set.h"

enum {
    LEAST_REPEATS = 3, /* A pattern that repeats less often is listed instead. */
    PATTERNS_TRIED = 4,
    FEW_SIZES = 4,
};

static bool stretch_has(const struct stretch *stretch, int64_t size)
{
    return stretch->has[size % stretch->period];
}

static void shorten_period(struct stretch *piece)
{
    for (int64_t period = 1; period <= piece->period / 2; period++) {
        if (piece->period % period == 0 &&
            memcmp(piece->has, piece->has + period, (size_t)(piece->period - period)) == 0) {
            piece->period = period;
            return;
        }
    }
}

/* How far down from `top`, which lies in pieces[at], the pattern tells members truly. */
static int64_t reach_down(const struct stretch *pieces, size_t at, int64_t top,
                          const struct stretch *pattern)
{
    for (;; at--) {
        const struct stretch *piece = &pieces[at];
        int64_t both = piece->period / gcd(piece->period, pattern->period) * pattern->period;

        for (int64_t size = top; size >= piece->range.lowest && size > top - both; size--)
            if (stretch_has(piece, size) != stretch_has(pattern, size))
                return size + 1;
        if (at == 0)
            return piece->range.lowest;
        top = piece->range.lowest - 1;
    }
}

/* The longest stretch that ends at `top`, which may have no members. */
static struct stretch longest_stretch(const struct stretch *pieces, size_t at, int64_t top)
{
    static const bool constant[] = {false, true};
    struct stretch best = {.period = 1, .has = &constant[stretch_has(&pieces[at], top)]};

    best.range = (struct range){reach_down(pieces, at, top, &best), top};
    for (size_t back = 0; back < PATTERNS_TRIED && back <= at; back++) {
        struct stretch other = pieces[at - back];

        other.range = (struct range){reach_down(pieces, at, top, &other), top};
        if (other.range.lowest < best.range.lowest &&
            top - other.range.lowest >= LEAST_REPEATS * other.period)
            best = other;
    }
    return best;
}

struct size_set set_from_pieces(struct arena *arena, struct stretch *pieces, size_t count)
{
    struct size_set set = {0};

    for (size_t i = 0; i < count; i++)
        shorten_period(&pieces[i]);
    for (int64_t top = count ? pieces[count - 1].range.highest : 0; count;) {
        struct stretch stretch = longest_stretch(pieces, count - 1, MIN(top, INT64_MAX - 1));
        struct range *range = &stretch.range;

        range->highest = top;
        top = range->lowest - 1;
        while (count && top < pieces[count - 1].range.lowest)
            count--;
        if (stretch.period == 1 && !stretch.has[0])
            continue;
        while (!stretch_has(&stretch, range->lowest))
            range->lowest++;
        while (range->highest < INT64_MAX && !stretch_has(&stretch, range->highest))
            range->highest--;
        *PUSH(arena, set.stretches, set.count) = stretch;
    }
    for (size_t i = 0; i < set.count / 2; i++) {
        struct stretch first = set.stretches[i];

        set.stretches[i] = set.stretches[set.count - 1 - i];
        set.stretches[set.count - 1 - i] = first;
    }
    return set;
}

bool set_has(const struct size_set *set, int64_t size)
{
    return size >= 0 && set_above(set, size) == size;
}

bool set_equals(const struct size_set *a, const struct size_set *b)
{
    for (size_t i = 0; i < a->count && a->count == b->count; i++) {
        const struct stretch *x = &a->stretches[i];
        const struct stretch *y = &b->stretches[i];

        if (x->range.lowest != y->range.lowest || x->range.highest != y->range.highest ||
            x->period != y->period || memcmp(x->has, y->has, (size_t)x->period) != 0)
            return false;
    }
    return a->count == b->count;
}

int64_t set_above(const struct size_set *set, int64_t size)
{
    for (const struct stretch *stretch = set->stretches;
         stretch && stretch < set->stretches + set->count; stretch++)
        for (int64_t at = MAX(size, stretch->range.lowest);
             at <= MIN(stretch->range.highest, INT64_MAX - 1); at++)
            if (stretch_has(stretch, at))
                return at;
    return -1;
}

int64_t set_below(const struct size_set *set, int64_t size)
{
    for (size_t i = set->count; i-- > 0;) {
        const struct stretch *stretch = &set->stretches[i];

        for (int64_t at = MIN(size, stretch->range.highest); at >= stretch->range.lowest; at--)
            if (stretch_has(stretch, at))
                return at;
    }
    return -1;
}

int64_t set_first_gap(const struct size_set *set, struct range range)
{
    int64_t size = range.lowest;

    for (size_t i = 0; i < set->count; i++) {
        const struct stretch *stretch = &set->stretches[i];

        if (stretch->period == 1 && stretch->range.highest == INT64_MAX &&
            size >= stretch->range.lowest)
            return -1;
        if (stretch->period == 1 && range_has(stretch->range, size))
            size = stretch->range.highest + 1;
        while (size < INT64_MAX && range_has(stretch->range, size) && stretch_has(stretch, size))
            size++;
    }
    return size <= range.highest && size < INT64_MAX ? size : -1;
}

int64_t set_multiple(const struct size_set *set)
{
    const struct stretch *last = set->count ? &set->stretches[set->count - 1] : NULL;

    for (int64_t step = 2; last && step <= last->period; step++) {
        int64_t at = 0;

        while (last->period % step == 0 && at < last->period && last->has[at])
            at += step;
        if (at == last->period)
            return step;
    }
    return 0;
}

int64_t set_multiple_from(const struct size_set *set, int64_t step)
{
    enum { MOST_STEPS = 1024 };
    int64_t from = (set->stretches[set->count - 1].range.lowest + step - 1) / step * step;

    for (int i = 0; i < MOST_STEPS && from > step && set_has(set, from - step); i++)
        from -= step;
    return from;
}

/* The size in the range that the greatest power of two divides. */
static int64_t roundest(struct range range)
{
    int64_t size = range.highest;

    while (size && (size & (size - 1)) >= range.lowest)
        size &= size - 1;
    return size;
}

int64_t set_choose(const struct size_set *set, int64_t size)
{
    int64_t step = set_multiple(set);
    int64_t rounded;

    if (set_has(set, size))
        return size;
    if (step &&
        checked_mul(MAX(size, set_multiple_from(set, step) - 1) / step + 1, step, &rounded) &&
        set_has(set, rounded))
        return rounded;

    int64_t near = set_above(set, size) >= 0 ? set_above(set, size) : set_below(set, size);
    for (size_t i = 0; i < set->count; i++) {
        struct range range = set->stretches[i].range;

        if (set->stretches[i].period == 1 && range_has(range, near) &&
            range.lowest > range.highest / 2)
            return roundest(range);
    }
    return near;
}

bool set_is_pinned(const struct size_set *set)
{
    if (!set->count)
        return false;

    struct range last = set->stretches[set->count - 1].range;
    int64_t size = 0;
    for (int i = 0; i <= FEW_SIZES && size >= 0; i++)
        size = set_above(set, size + 1);
    return last.highest < INT64_MAX && (size < 0 || last.lowest > last.highest / 2);
}
