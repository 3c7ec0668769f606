#include "mutate.h"

#include "base/hash.h"

size_t dice_roll(struct dice *dice, size_t count)
{
    dice->state = hash_bytes(&dice->state, sizeof dice->state, 0);
    return dice->state % count;
}

int64_t dice_integer(struct dice *dice)
{
    static const int64_t edges[] = {
        0,         64,         128,        1000000,          INT32_MAX,
        INT64_MAX, UINT32_MAX, 3037000500, INT64_C(1) << 62, 1000000000000000000,
    };

    if (dice_roll(dice, 2))
        return (int64_t)dice_roll(dice, 8) - 2;

    /* Unsigned, so that one past INT64_MAX is INT64_MIN. */
    uint64_t value = (uint64_t)PICK(dice, edges);
    if (dice_roll(dice, 2))
        value += dice_roll(dice, 3) - 1;
    return (int64_t)(dice_roll(dice, 4) ? value : -value);
}
