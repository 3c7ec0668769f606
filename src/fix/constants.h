/* The small constants that stand in for an attribute, or fill an input that must not be blank. */
#pragma once

#include "fix/fixer.h"

struct constant {
    const char *role; /* The input that it feeds. */
    enum dtype dtype;
    bool is_scalar;
    int64_t count;
    struct buffer raw;
};

/* Fills `raw` and `count` from numbers. False if the constant's type cannot hold them. */
bool constant_from_attr(struct constant *constant, const struct attr *attr);
/* Defines it where the node can read it, and returns its name. */
const struct name *constant_add(struct fixer *fixer, const struct node *node,
                                const struct constant *constant);

/* Appends an attribute to a node. */
void encode_text_attr(struct buffer *node, const char *name, const char *text);
/* The same from an input that is a stored constant. False if it is none, or does not fit `type`. */
bool encode_attr_from_input(struct buffer *node, const char *name, enum attr_type type,
                            const struct value *input);
