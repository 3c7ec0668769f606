/*
 * The greatest of many symbolic amounts. Which one that is depends on the sizes, and the maximum of
 * them all would be unreadable, so the winners at a few sizes are kept and tried against the rest.
 */
#include "profile/peak.h"

struct winners {
    struct dim amounts[PROFILE_BOOSTED_SYMBOLS + 1];
    size_t count;
};

static const struct profile_row *fullest_row(struct profile *profile, int boosted)
{
    const struct profile_row *best = NULL;
    double most = 0;
    for (size_t i = 0; i < profile->n_rows; i++) {
        double bytes = profile_gauge(profile, profile->rows[i].live_bytes, boosted);
        if (!best || bytes > most) {
            most = bytes;
            best = &profile->rows[i];
        }
    }
    arena_poll(profile->arena);
    return best;
}

static bool is_covered(struct profile *profile, const struct winners *winners, struct dim amount)
{
    for (size_t i = 0; i < winners->count; i++)
        if (dim_is(dim_le(profile->pool, amount, winners->amounts[i]), 1))
            return true;
    return false;
}

void peak_find(struct profile *profile)
{
    int n_boosted = (int)MIN(dim_symbol_count(profile->pool), PROFILE_BOOSTED_SYMBOLS);
    struct winners winners = {0};
    profile->peak_bytes = dim_const(0);
    profile->is_peak_exact = true;
    for (int boosted = -1; boosted < n_boosted && profile->n_rows; boosted++) {
        const struct profile_row *row = fullest_row(profile, boosted);
        if (boosted < 0)
            profile->peak_row = row;
        if (is_covered(profile, &winners, row->live_bytes))
            continue;
        profile->peak_bytes = winners.count
                                  ? dim_max(profile->pool, profile->peak_bytes, row->live_bytes)
                                  : row->live_bytes;
        winners.amounts[winners.count++] = row->live_bytes;
    }
    for (size_t i = 0; i < profile->n_rows && profile->is_peak_exact; i++)
        profile->is_peak_exact = is_covered(profile, &winners, profile->rows[i].live_bytes);
}
