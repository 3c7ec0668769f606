/* Tables of positions that are counted from a mask. */
#include "harness.h"

#define FROM_TOKENS                                                                                \
    "is_pad = Equal(ids, one)\n is_token = Not(is_pad)\n m = Cast<to = 7>(is_token)\n"
#define COUNTED "count = CumSum(m, one)\n kept = Mul(count, m)\n"

static const struct {
    const char *nodes, *params, *want;
} cases[] = {
    {FROM_TOKENS COUNTED "at = Add(kept, one)", NULL,
     "note[position-limit] the sequence has length n, but at most 4 of its tokens can be "
     "other than padding"},
    {FROM_TOKENS COUNTED "at = Sub(kept, one)", "'dims': {'n': 7}",
     "warning[position-limit] the sequence has length 7, but at most 6 of its tokens can be other "
     "than padding"},
    {FROM_TOKENS COUNTED "at = Sub(kept, one)", "'dims': {'n': 6}", ""},
    {"count = CumSum(ids, one)\n kept = Mul(ids, count)\n at = Add(one, kept)", NULL,
     "note[position-limit] the sequence has length n, but at most 4 of its tokens can be "
     "other than padding"},
    /* Sums of anything but a mask, and positions that are limited on the way. */
    {"m = Abs(ids)\n" COUNTED "at = Add(kept, one)", NULL, ""},
    {FROM_TOKENS COUNTED "at = Min(kept, one)", NULL, ""},
};

START_TEST(counts_the_tokens_that_fit)
{
    const char *graph = formatted("g (int64[batch,n] ids) => (float[?,?,1] y)\n"
                                  "  <int64 one = {1}, float[6,1] table = {0, 1, 2, 3, 4, 5}> {\n"
                                  "%s\n y = Gather(table, at)\n}",
                                  cases[_i].nodes);

    ck_assert_str_eq(check_text(model_at(17, graph), cases[_i].params), cases[_i].want);
}
END_TEST

SUITE(position_limit)
{
    ADD_TABLE(counts_the_tokens_that_fit, cases);
}
