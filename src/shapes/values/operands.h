/* Operands that many operators share: lists of integers, axes and indices. */
#pragma once

#include "shapes/expect.h"

/* Integers that are an attribute in some opsets and an input in others. */
struct list {
    const char *name;
    const struct dim *items;
    int count;     /* -1 when unknown, and 0 when absent. */
    uint32_t slot; /* The input that holds it, if any does. */
    bool is_present;
};

/* The attribute of that name if the node has it, else the input, which must be one-dimensional. */
struct list operand_list(struct infer *in, uint32_t slot, const char *name);
/* The same where runtimes and ONNX's checker take a scalar for a list of one, as exporters do. */
struct list operand_list_or_scalar(struct infer *in, uint32_t slot, const char *name);
const char *list_text(struct infer *in, const struct list *list);
/* Reports a fault of the list, and blames its input. */
PRINTF_LIKE(4)
struct finding *list_fail(struct infer *in, const struct list *list, enum fault fault,
                          const char *format, ...);
/* Reports a list whose length is known and is not `count`. `per` is such as "one for each axis". */
bool list_check_count(struct infer *in, const struct list *list, int count, const char *per);
/* Reports an entry below 0. */
bool list_check_not_negative(struct infer *in, const struct list *list);

/* Axes counted from the front, in the order given. */
struct axes {
    int count;
    int items[LIMIT_RANK];
    uint64_t mask;
};

enum repeats { REPEATS_REFUSED, REPEATS_IGNORED };

/* False if the list or the rank is not fully known, or after reporting a fault. */
bool list_as_axes(struct infer *in, const struct list *list, int rank, enum repeats repeats,
                  struct axes *axes);
/* The first `count` axes. */
void axes_from_front(struct axes *axes, int count);
/* The node's `axis` on that input. False if the rank is unknown, or after reporting a fault. */
bool operand_axis(struct infer *in, uint32_t slot, int64_t fallback, int *axis);

static inline bool axes_has(const struct axes *axes, int axis)
{
    return axes->mask >> axis & 1;
}

/* The only element of a tensor of any numeric type, cut to an integer. */
struct dim operand_number(struct infer *in, uint32_t slot);

/* Requires what is known of the indices to lie within that axis of the data. */
bool check_indices(struct infer *in, uint32_t indices, uint32_t data, int axis);
/* The same for some of them, given the least and the greatest. */
bool check_index_range(struct infer *in, uint32_t indices, uint32_t data, int axis,
                       struct dim least, struct dim greatest);

/* Requires two inputs to have the same rank. False if they do not, or if either is unknown. */
bool operands_share_rank(struct infer *in, uint32_t a, uint32_t b);

/* Gives the output the shape of input 0, and returns its dims to be changed. NULL if unknown. */
struct dim *output_like_input(struct infer *in, uint32_t slot);

/*
 * Gives each unknown size of the output a fresh symbol, for sizes that an input's values decide.
 * What is later computed from them then stays related, and cancels.
 */
void name_unknown_sizes(struct infer *in, uint32_t slot);

static inline bool proved_at_least(struct infer *in, struct dim a, int64_t lowest)
{
    return dim_is_const(a) ? a.constant >= lowest : dim_is(at_least(in, a, lowest), 1);
}

static inline bool require_at_least(struct infer *in, struct dim a, int64_t lowest)
{
    return infer_require(in, at_least(in, a, lowest));
}
