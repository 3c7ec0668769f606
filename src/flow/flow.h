/* What tracing, and mistakes about the batch, have done to a model. */
#pragma once

#include "flow/cuts.h"
#include "flow/samples.h"
#include "flow/thaw.h"

struct flow {
    const struct inference *inference;
    struct samples *batches; /* For each symbol that counts samples. */
    const struct partial_read *reads;
    size_t n_batches, n_reads;
    const struct thaw *thaw; /* NULL if nothing points to a stored size. */
};

/* The inference was asked for no sizes. A healthy model costs one pass, and a static one none. */
struct flow *flow_run(const struct inference *inference);
