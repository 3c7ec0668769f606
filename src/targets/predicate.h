/* Tests one limit of a target on one node or value. */
#pragma once

#include "targets/folding.h"
#include "targets/limit.h"
#include "weights/weights.h"

#include <math.h>

/* What is known of a model, for any number of targets. Start with the first four. */
struct judge {
    struct arena *arena;
    const struct inference *inference;
    struct weights *weights;
    bool lists_each;      /* Each breach stands for one subject. */
    const uint8_t *bases; /* See find_bases. */
    const struct import_faults *import_faults;
    const bool *is_plainly_sized; /* By value; see patterns.c. */
};

/* What a limit is applied to: a node, or a value in the other scopes. */
struct subject {
    const struct node *node;
    const struct value *value;
    uint32_t slot; /* The input or output that the demand is about. */
};

/* What a predicate looks at. Parts that do not apply are NULL. */
struct operand {
    bool is_present;
    uint32_t slot;
    const struct value *value;
    const struct attr *attr;
    const struct tensor *tensor; /* The stored elements of either. */
    const char *text;
};

struct operand operand_of(const struct predicate *predicate, struct subject subject);
/* Whether TEST_NUMBERS holds. If it does not, `outlier` is an element that fails it. */
enum truth operand_numbers_fit(struct judge *judge, const struct predicate *predicate,
                               struct operand operand, double *outlier);

/* Whether the value follows from constants alone; or from those and fixed shapes. */
enum truth is_derived(struct judge *judge, const struct value *value);
enum truth is_foldable(struct judge *judge, const struct value *value);
/* Whether it depends on the elements of an input. */
enum truth is_fed(struct judge *judge, const struct value *value);
/* Looks from `subject->slot` on, and leaves that at the first slot that breaks the limit. */
enum truth limit_is_broken(struct judge *judge, const struct target_limit *limit,
                           struct subject *subject);

/* Whether `count 1..` holds, with a free size taken to be at least 1. */
static inline bool is_never_empty(const struct predicate *count, const struct fact *fact)
{
    if (count->n_numbers || count->min != 1 || !isinf(count->max))
        return false;
    for (int axis = 0; axis < fact->rank; axis++)
        if (!dim_is_known(fact->dims[axis]) || dim_is(fact->dims[axis], 0))
            return false;
    return fact->rank >= 0;
}

/* A short cut for the demands that are made of every value. False where it cannot tell. */
__attribute__((always_inline)) static inline bool
plainly_meets(const struct judge *judge, const struct predicate *demand, const struct value *value)
{
    const struct fact *fact = &judge->inference->facts[value->id];
    bool is_range = !demand->is_negated && !demand->n_numbers;

    switch (demand->test) {
    case TEST_DTYPE:
        return fact->kind == TYPE_TENSOR && fact->dtype &&
               (demand->mask >> fact->dtype & 1) != demand->is_negated;
    case TEST_RANK:
        return is_range && fact->rank >= 0 && fact->rank >= demand->min &&
               fact->rank <= demand->max;
    case TEST_COUNT:
        return is_range && is_never_empty(demand, fact);
    case TEST_STATIC:
        return is_range && is_static(judge->inference, value, (int)demand->min) == TRUTH_YES;
    case TEST_CONSTANT:
        return !demand->is_negated && value_tensor(value);
    case TEST_FED:
        return judge->bases && follows_from(judge->bases[value->id], BASIS_SHAPES) ==
                                   (demand->is_negated ? TRUTH_YES : TRUTH_NO);
    default:
        return false;
    }
}
