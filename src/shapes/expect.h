/*
 * The checks that shape functions are written with. Each reports its own fault, blames the
 * operands and returns false; what is unknown or absent passes.
 */
#pragma once

#include "shapes/infer.h"

/* For a check that involves one operand only, or none. */
#define NO_SLOT UINT32_MAX

/* Reports a fault and blames up to two inputs. */
PRINTF_LIKE(5)
struct finding *fail_between(struct infer *in, enum fault fault, uint32_t a, uint32_t b,
                             const char *format, ...);
/* Requires a condition. The message's arguments are evaluated only if it is refuted. */
#define REQUIRE(in, condition, fault, a, b, ...)                                                   \
    (infer_require(in, condition) ? true : (fail_between(in, fault, a, b, __VA_ARGS__), false))
#define REQUIRE_EQUAL(in, first, second, fault, a, b, ...)                                         \
    (infer_require_equal(in, first, second) ? true                                                 \
                                            : (fail_between(in, fault, a, b, __VA_ARGS__), false))

/* For messages: "W [8,3,3,3]". */
const char *operand_text(struct infer *in, uint32_t slot);
/* " for W [8,3,3,3]", or nothing if the source has no shape to show. */
const char *source_text(struct infer *in, uint32_t source);

bool expect_rank(struct infer *in, uint32_t slot, int lowest, int highest);
/* The input has one element. */
bool expect_scalar(struct infer *in, uint32_t slot);
/*
 * For an input that is defined as a scalar. Runtimes take a list of one as well, unless it is
 * stored: ONNX's own inference then reads it, and refuses the model.
 */
bool expect_bare_scalar(struct infer *in, uint32_t slot);
/* Checks -rank <= axis < rank, and stores it counted from the front. `what` is such as "axis". */
bool expect_axis(struct infer *in, const char *what, int64_t axis, int rank, int *resolved);
/* The input can be stretched to this shape without changing it. */
bool expect_broadcast_to(struct infer *in, enum fault fault, uint32_t slot, const struct dim *dims,
                         int rank);
/* The input has this shape, which follows from the input `source`. Unknown dims match anything. */
bool expect_shape(struct infer *in, enum fault fault, uint32_t slot, uint32_t source,
                  const struct dim *dims, int rank);
#define EXPECT_SHAPE(in, fault, slot, source, ...)                                                 \
    expect_shape(in, fault, slot, source, (const struct dim[]){__VA_ARGS__},                       \
                 (int)ARRAY_LEN(((const struct dim[]){__VA_ARGS__})))
/* The same for weights, biases and other parameters. */
#define EXPECT_PARAMETER(in, slot, source, ...)                                                    \
    EXPECT_SHAPE(in, FAULT_PARAMETER_SHAPE, slot, source, __VA_ARGS__)
bool expect_same_shape(struct infer *in, uint32_t slot, uint32_t source);
/* The input has this many elements, in any shape. */
bool expect_count(struct infer *in, enum fault fault, uint32_t slot, uint32_t source,
                  struct dim count);
/* A size of one input equals a size of another. `what` is such as "batch size". */
bool expect_equal(struct infer *in, uint32_t a, struct dim first, uint32_t b, struct dim second,
                  const char *what);
/* The same for the sizes of two axes. */
bool expect_same_dim(struct infer *in, uint32_t a, int axis_a, uint32_t b, int axis_b,
                     const char *what);
/* An axis divides into as many equal parts as the attribute `name` says; gives one part's size. */
bool expect_parts(struct infer *in, uint32_t slot, int axis, const char *name, int64_t parts,
                  struct dim *part);
/* Two optional inputs are both given or both omitted. */
bool expect_together(struct infer *in, uint32_t a, uint32_t b);
/* Each known element of an integer input is in an inclusive range that follows from `source`. */
bool expect_elements(struct infer *in, uint32_t slot, uint32_t source, struct dim lowest,
                     struct dim highest);
/* Reads an integer scalar that has a lower bound. */
bool expect_scalar_from(struct infer *in, uint32_t slot, int64_t lowest, struct dim *value);

/* Reads an integer attribute that must be at least 1. If it is absent, `value` stays as it is. */
bool read_positive(struct infer *in, const char *name, int64_t *value);
/* An integer attribute, if present, lies in an inclusive range. */
bool expect_attr_range(struct infer *in, const char *name, int64_t lowest, int64_t highest);
/* Reads `count` integers, each at least `lowest`. NULL if the attribute is absent or empty. */
bool read_list(struct infer *in, const char *name, int count, int64_t lowest,
               const int64_t **values);
/* The entries of a list attribute or the elements of a tensor attribute; 0 if absent. */
int64_t attr_length(const struct infer *in, const char *name);
bool expect_same_length(struct infer *in, enum fault fault, const char *name, const char *other);
/* Which one of these list attributes is given, or -1 after reporting none or several. */
int choose_attr(struct infer *in, const char *const *names);

static inline int rank_of(const struct infer *in, uint32_t slot)
{
    return infer_input(in, slot)->rank;
}

static inline struct dim count_of(struct infer *in, uint32_t slot)
{
    return fact_count(in->pool, infer_input(in, slot));
}

static inline struct dim plus(struct infer *in, struct dim a, int64_t b)
{
    return dim_add(in->pool, a, dim_const(b));
}

static inline struct dim times(struct infer *in, struct dim a, int64_t b)
{
    return dim_mul(in->pool, a, dim_const(b));
}

/* Rounds down. */
static inline struct dim over(struct infer *in, struct dim a, int64_t b)
{
    return dim_floor_div(in->pool, a, dim_const(b));
}

static inline struct dim at_least(struct infer *in, struct dim a, int64_t lowest)
{
    return dim_le(in->pool, dim_const(lowest), a);
}

/* The truth value of `size == a or size == b`. */
struct dim is_either(struct infer *in, struct dim size, struct dim a, struct dim b);
/* Gives the output the input's shape with another last axis. */
void set_last_dim(struct infer *in, uint32_t output, uint32_t input, struct dim last);
/* Gives it the input's shape and one more axis. Returns the dims; NULL if the rank is unknown. */
struct dim *append_dim(struct infer *in, uint32_t output, uint32_t input, struct dim last);

/* Help that `fix --unsafe` can follow: the attribute's value that fits the shapes. */
void advise_int(struct finding *finding, const char *attribute, int64_t value);
/* Broadcasting aligns the last axes, which a vector meant for the channels does not expect. */
void advise_channel_shape(struct infer *in, struct finding *finding, uint32_t slot,
                          const struct dim *target, int rank);
