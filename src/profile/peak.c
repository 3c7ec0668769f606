/*
 * The greatest of many symbolic amounts. Which one that is depends on the sizes, and the maximum of
 * them all would be unreadable, so the winners at a few sizes are kept and tried against the rest.
 */
#include "profile/peak.h"

struct winners {
    struct dim amounts[PROFILE_BOOSTED_SYMBOLS + 1];
    size_t count;
};

static struct dim live_at(const struct profile *profile, const struct profile_row *row)
{
    return amount_dim(&profile->amounts, row->live_bytes);
}

static const struct profile_row *fullest_row(struct profile *profile, int boosted)
{
    const struct profile_row *best = NULL;
    double most = 0;
    for (size_t i = 0; i < profile->n_rows; i++) {
        double bytes = profile_gauge(profile, live_at(profile, &profile->rows[i]), boosted);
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
    int n_boosted = profile_boosted_count(profile);
    struct winners winners = {0};
    profile->peak_bytes = dim_const(0);
    profile->is_peak_exact = true;
    for (int boosted = -1; boosted < n_boosted && profile->n_rows; boosted++) {
        const struct profile_row *row = fullest_row(profile, boosted);
        if (boosted < 0)
            profile->peak_row = row;
        if (is_covered(profile, &winners, live_at(profile, row)))
            continue;
        profile->peak_bytes =
            winners.count ? dim_max(profile->pool, profile->peak_bytes, live_at(profile, row))
                          : live_at(profile, row);
        winners.amounts[winners.count++] = live_at(profile, row);
    }
    for (size_t i = 0; i < profile->n_rows && profile->is_peak_exact; i++)
        profile->is_peak_exact = is_covered(profile, &winners, live_at(profile, &profile->rows[i]));
}
