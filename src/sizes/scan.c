/* Takes one period of sizes at a time, and skips ahead for as long as that period repeats. */
#include "sizes/scan.h"

#include "sizes/trend.h"

enum {
    MAX_PERIOD = 1 << 14,
    MAX_PIECES = 512,
    MAX_FAILURES = 256,
};

/* No tensor is this large: what changes only beyond it is taken not to change. */
#define BEYOND ((int64_t)1 << 48)

struct scanner {
    struct sizes *sizes;
    struct scan *scan;
    int64_t period;
    uint64_t curved;                 /* The demands that were no straight line in this period. */
    uint64_t failures[MAX_FAILURES]; /* Each distinct group of demands that failed together. */
    int n_failures;
};

static uint64_t bit(int index)
{
    return (uint64_t)1 << ((unsigned)index % SCAN_DEMANDS);
}

static void note_failure(struct scanner *scanner, uint64_t failed)
{
    for (int i = 0; i < scanner->n_failures; i++)
        if ((scanner->failures[i] & failed) == scanner->failures[i])
            return;
    if (scanner->n_failures < MAX_FAILURES)
        scanner->failures[scanner->n_failures++] = failed;
    else
        scanner->scan->needed |= failed & -failed;
}

/* Drops the latest demands first, for as long as every failure is still some demand's. */
static uint64_t needed_demands(const struct scanner *scanner)
{
    uint64_t needed = 0;

    for (int i = 0; i < scanner->n_failures; i++)
        needed |= scanner->failures[i];
    for (int demand = scanner->scan->count - 1; demand >= 0; demand--) {
        int covered = 0;

        while (covered < scanner->n_failures && scanner->failures[covered] & needed & ~bit(demand))
            covered++;
        if (covered == scanner->n_failures)
            needed &= ~bit(demand);
    }
    return needed;
}

/* Whether every demand holds at that size. Lowers `horizon`; sets `multiple` if need be. */
static bool try_size(struct scanner *scanner, int64_t size, int64_t *horizon, int64_t *multiple)
{
    struct scan *scan = scanner->scan;
    struct sizes *sizes = scanner->sizes;
    uint64_t failed = 0;

    sizes->values[scan->moving[0]] = sizes->values[scan->moving[1]] = size;
    for (int i = 0; i < scan->count; i++) {
        struct trend trend = {.pool = sizes->pool,
                              .values = sizes->values,
                              .moving = {scan->moving[0], scan->moving[1]},
                              .stride = scanner->period,
                              .horizon = INT64_MAX,
                              .multiple = 1};

        failed |= trend_follow(&trend, scan->demands[i]->holds) ? 0 : bit(i);
        sizes->effort -= trend.steps;
        if (trend.is_curved || trend.multiple > MAX_PERIOD / scanner->period) {
            scanner->curved |= bit(i);
        } else if (trend.multiple > 1) {
            *multiple = trend.multiple;
            scan->culprit = i;
        } else {
            *horizon = MIN(*horizon, trend.horizon);
        }
    }
    if (failed)
        note_failure(scanner, failed);
    return !failed;
}

/* Whether bounds alone show that the demand is the same for all these sizes. */
static bool is_steady(struct scanner *scanner, const struct demand *demand, struct range range)
{
    struct sizes *sizes = scanner->sizes;
    const uint32_t *moving = scanner->scan->moving;
    struct range ranges[DEMAND_SYMBOLS];

    for (size_t i = 0; i < demand->n_symbols; i++) {
        uint32_t symbol = demand->symbols[i];

        ranges[i] =
            symbol == moving[0] || symbol == moving[1] ? range : range_of(sizes->values[symbol]);
    }
    sizes->effort -= 16 * dim_weight(sizes->pool, demand->holds);
    return range_is_point(demand_range(sizes->pool, demand, ranges));
}

/* An end for the piece, from `least` up to range.highest, to which the demand stays the same. */
static int64_t steady_end(struct scanner *scanner, const struct demand *demand, struct range range,
                          int64_t least)
{
    if (is_steady(scanner, demand, range))
        return range.highest;
    for (int64_t end = least + scanner->period; end < MIN(range.highest, BEYOND);
         end += end - range.lowest + 1) {
        if (!is_steady(scanner, demand, (struct range){range.lowest, end}))
            break;
        least = end;
    }
    return least;
}

/* False if the period had to grow, so that the piece must be tried again. */
static bool try_piece(struct scanner *scanner, int64_t start, struct stretch *piece)
{
    struct scan *scan = scanner->scan;
    int64_t period = scanner->period;
    int64_t last = MIN(start + period - 1, scan->domain.highest);
    bool *has = NEW_ARRAY(scanner->sizes->arena, bool, period);
    int64_t horizon = INT64_MAX;
    int64_t multiple = 1;

    scanner->curved = 0;
    for (int64_t size = start; size <= last && multiple == 1 && scanner->sizes->effort > 0; size++)
        has[size % period] = try_size(scanner, size, &horizon, &multiple);
    scanner->period *= multiple;
    if (multiple > 1 || scanner->sizes->effort <= 0)
        return false;

    struct range range = {start, scan->domain.highest};
    if (horizon < (BEYOND - last) / period)
        range.highest = MIN(range.highest, last + horizon * period);
    for (int i = 0; i < scan->count; i++) {
        if (scanner->curved & bit(i) && range.highest > last) {
            range.highest = steady_end(scanner, scan->demands[i], range, last);
            if (range.highest == last)
                scan->culprit = i;
        }
    }
    *piece = (struct stretch){range, period, has};
    return true;
}

bool scan_run(struct sizes *sizes, struct scan *scan)
{
    struct scanner scanner = {.sizes = sizes, .scan = scan, .period = 1};
    struct stretch pieces[MAX_PIECES];
    size_t count = 0;

    scan->needed = 0;
    scan->culprit = 0;
    arena_poll(sizes->arena);
    while (!count || pieces[count - 1].range.highest < scan->domain.highest) {
        int64_t start = count ? pieces[count - 1].range.highest + 1 : scan->domain.lowest;

        if (count == MAX_PIECES || start > BEYOND || sizes->effort <= 0)
            return false;
        count += try_piece(&scanner, start, &pieces[count]);
    }
    scan->set = set_from_pieces(sizes->arena, pieces, count);
    scan->needed |= needed_demands(&scanner);
    return true;
}
