/* Running inference again at other sizes. */
#pragma once

#include "sizes/sizes.h"

/* The options with --dim added for each symbol whose value is not negative. */
struct inference_options sizes_options_at(const struct sizes *sizes,
                                          const struct inference_options *options,
                                          const int64_t *values);
struct inference_options sizes_options_at_zero(const struct sizes *sizes,
                                               const struct inference_options *options,
                                               uint32_t symbol);
/* Whether a --dim names the symbol. */
bool sizes_is_requested(const struct size_symbol *symbol, const struct inference_options *options);

/*
 * The solver takes sizes to be at least 1, so 0 needs an inference of its own. Gives the solution
 * for the other symbols, or NULL if 0 is proved to fail.
 */
struct sizes *sizes_at_zero(const struct sizes *sizes, const struct inference_options *options,
                            uint32_t symbol);

struct zero_trial {
    enum { ZERO_UNKNOWN, ZERO_FAILS, ZERO_WORKS } verdict;
    /* If it works, and the other symbols then follow rules other than the usual ones: those. */
    struct sizes *own_rules;
};

/* One for each symbol. With very many symbols on a large graph, the later ones are not tried. */
const struct zero_trial *sizes_try_zeros(const struct sizes *sizes,
                                         const struct inference_options *options);
