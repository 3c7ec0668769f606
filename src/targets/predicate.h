/* Tests one limit of a target on one node or value. */
#pragma once

#include "lint/rule.h"
#include "targets/facts.h"
#include "targets/folding.h"

/* What a limit is applied to: a node, or a value in the other scopes. */
struct subject {
    const struct node *node;
    const struct value *value;
    uint32_t slot; /* The input in hand, for a limit on each input. */
};

/* What a predicate looks at. Parts that do not apply are NULL. */
struct operand {
    bool is_present;
    const struct value *value;
    const struct attr *attr;
    const struct tensor *tensor; /* The stored elements of either. */
    const char *text;
};

struct operand operand_of(const struct predicate *predicate, struct subject subject);
/* Whether TEST_NUMBERS holds. If it does not, `outlier` is an element that fails it. */
enum truth operand_numbers_fit(struct lint *lint, const struct predicate *predicate,
                               struct operand operand, double *outlier);

/* Whether the value follows from constants and fixed shapes alone. */
enum truth is_foldable(struct lint *lint, const struct value *value);
/* True only on proof. For a limit on each input, sets the slot of the first that breaks it. */
bool limit_is_broken(struct lint *lint, const struct target_limit *limit, struct subject *subject);
