/* What the parts of target_evaluate share. */
#pragma once

#include "targets/evaluate.h"

struct evaluator {
    struct judge *judge;
    const struct model *model;
    const struct target_facts *facts;
    struct evaluation *result;
    bool *is_seen;       /* By graph id. */
    struct value **ends; /* The initializers, inputs and outputs, once they are listed. */
    size_t n_ends;
    struct operator_verdict *operators; /* By the chain of an operator's nodes. */
    struct operator_checks *checks;     /* Likewise. */
};

/* `joined` is the breach to count it under, from 1; it is set when a new one starts. */
void evaluator_record(struct evaluator *evaluator, struct breach breach, uint32_t *joined);
/* For a limit whose subjects are values. The graphs must have been seen. */
void evaluator_check_values(struct evaluator *evaluator, const struct target_limit *limit);
