/* What the lowerings are written with. */
#pragma once

#include "fix/lower/lower.h"

struct speller {
    struct fixer *fixer;
    struct edit *edit;
    struct arena *arena;
    const struct node *node;
    int64_t opset;          /* That the new nodes must be valid at. */
    const struct value *x;  /* Input 0. */
    const struct fact *in;  /* What is known of it. */
    const struct fact *out; /* And of output 0. */
    enum dtype dtype;       /* Of the numbers that spell_number makes; at first that of `x`. */
};

/*
 * Gives what stands for output 0, and replaces any other output itself. One that gives NULL has
 * changed nothing.
 */
typedef const struct value *lowering(struct speller *s);

lowering lower_celu, lower_gelu, lower_hard_swish, lower_mish, lower_prelu, lower_swish;
lowering lower_cast, lower_cast_like, lower_comparison, lower_is_nan, lower_logic, lower_variadic;
lowering lower_batch_norm, lower_group_norm, lower_layer_norm, lower_lp_norm, lower_reduction;
lowering lower_attention, lower_recurrent, lower_rotary_embedding;
lowering lower_affine, lower_crop, lower_matmul, lower_one_hot, lower_pad, lower_window;
lowering lower_average_pool, lower_div, lower_gemm, lower_resize, lower_softmax;
lowering lower_slice, lower_tile;
lowering lower_arg, lower_shape, lower_size, lower_split, lower_trilu, lower_view;

#define SPELL(s, op_type, ...) edit_op((s)->edit, (s)->node, op_type, VALUES(__VA_ARGS__))

static inline const struct fact *operand_fact(const struct speller *s, uint32_t slot)
{
    return lint_fact(s->fixer->lint, node_input(s->node, slot));
}

/* Whether `dtype` is float16, bfloat16, float or double. */
bool speller_has_reals(const struct speller *s);
/* -1 unless the size is a constant. A negative axis counts from the end. */
int64_t fixed_size(const struct fact *fact, int axis);
/* All the sizes, if they are constants; else NULL. */
int64_t *fixed_shape(struct arena *arena, const struct fact *fact);
/*
 * A list that is an attribute in old opsets and an input in new ones. An absent one has a count of
 * 0. NULL if it is not constant.
 */
const int64_t *speller_list(const struct speller *s, uint32_t slot, const char *name,
                            size_t *count);

const struct value *spell_number(struct speller *s, double number);
/* A stored vector. */
const struct value *spell_numbers(struct speller *s, const double *numbers, int64_t count);
const struct value *spell_ints(struct speller *s, const int64_t *values, size_t count);
#define SPELL_INTS(s, ...)                                                                         \
    spell_ints(s, (const int64_t[]){__VA_ARGS__},                                                  \
               sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

/* Sets an attribute of the new value's producer, and gives the value back. */
const struct value *spell_with(struct speller *s, const struct value *value, const char *name,
                               int64_t number);
/* `value` itself if the two types are one. */
const struct value *spell_cast(struct speller *s, const struct value *value, enum dtype from,
                               enum dtype to);
/* Unsqueeze or a reduction, with the axes in the form that the opset has. */
const struct value *spell_on_axes(struct speller *s, const char *op_type, const struct value *value,
                                  const int64_t *axes, size_t count);
const struct value *spell_slice(struct speller *s, const struct value *value, int axis,
                                int64_t start, int64_t end);
const struct value *spell_transpose(struct speller *s, const struct value *value,
                                    const int64_t *order, int rank);
/* Of a matrix. */
const struct value *spell_transposed(struct speller *s, const struct value *matrix);
const struct value *spell_times(struct speller *s, const struct value *value, double factor);
/* The size of an axis, as an int64 scalar. */
const struct value *spell_size(struct speller *s, const struct value *value, int axis);
/* bool[rows, columns]: whether column - row > diagonal. All three are int64 scalars. */
const struct value *spell_above(struct speller *s, const struct value *rows,
                                const struct value *columns, const struct value *diagonal);
