/* Carries one node from its opset to another, through each change to its operator on the way. */
#pragma once

#include "fix/fixer.h"

struct conversion {
    struct fixer *fixer;
    struct edit *edit;
    const struct node *node; /* As it was loaded, so its values have facts. */
    int to;
    bool is_replaced;    /* Other nodes, already fit for `to`, have taken its place. */
    const char *refusal; /* Why it cannot be done. */
};

/* What happened to some operators at one opset. A NULL function has nothing to do. */
struct op_change {
    const char *ops; /* Separated by spaces. */
    int since;
    void (*up)(struct conversion *c);
    void (*down)(struct conversion *c);
};

/* Each ends with `{0}`. */
extern const struct op_change changes_of_operands[], changes_of_meaning[], changes_of_resize[],
    changes_before_7[];

/* Whether any of them lies between the node's opset and `to`. */
bool crosses_a_change(const struct node *node, int to);
/* Edits the node, or sets `refusal`. */
void convert_node(struct conversion *c);
/* Spells the node otherwise, where `to` lacks its operator or its types. False if it cannot. */
bool substitute(struct conversion *c);

/* For the changes */

PRINTF_LIKE(2) void refuse(struct conversion *c, const char *format, ...);
/* Where a rank is known of input 0 or of an output, the node's axes and lists fit it. */
const struct fact *input_fact(const struct conversion *c, uint32_t slot);
const struct fact *output_fact(const struct conversion *c, uint32_t slot);
void replace_with(struct conversion *c, const struct value *value);
/* The elements of an input if all are known, whether stored or computed; else NULL. */
const int64_t *known_ints(struct conversion *c, uint32_t slot, size_t *count);
const double *known_reals(struct conversion *c, uint32_t slot, size_t *count);
const struct value *real_list(struct conversion *c, const double *values, size_t count);
/* Attribute `name` as an int64 list in that slot, and back. Either does nothing if it is absent. */
void ints_to_input(struct conversion *c, const char *name, uint32_t slot);
void input_to_ints(struct conversion *c, uint32_t slot, const char *name);
/* Counts from the front. Refuses, and gives -1, if that takes a rank that is not known. */
int64_t axis_from_front(struct conversion *c, int64_t axis, int rank);

static inline const struct node *now(const struct conversion *c)
{
    return edit_now(c->edit, c->node);
}

static inline const struct value *add_op(struct conversion *c, const char *op, struct values inputs)
{
    return edit_op(c->edit, c->node, op, inputs);
}

#define INT_LIST(c, ...)                                                                           \
    edit_ints((c)->edit, (c)->node->graph, (const int64_t[]){__VA_ARGS__},                         \
              ARRAY_LEN(((const int64_t[]){__VA_ARGS__})))
