/*
 * What a shape function sees.
 *
 * One function serves every version of its operator. It runs only on a node that fits its
 * signature, after the input types were checked and each output was given the type that the
 * signature implies, with an unknown rank. It adds what it can prove; any input may be unknown in
 * any respect, and that is never a fault. Every accessor accepts a slot that does not exist.
 */
#pragma once

#include "base/buffer.h"
#include "base/limits.h"
#include "shapes/inference.h"

struct entries_reader;

struct infer {
    struct arena *arena;
    struct dim_pool *pool;
    const struct node *node;
    int opset;              /* Imported for the node's domain. */
    bool has_failed;        /* A fault was found at this node. */
    struct lineage lineage; /* Of the inputs together. The outputs inherit it. */
    struct fact *facts;     /* By value id. */
    struct walk *walk;      /* The engine's own state, with the next two. */
    uint32_t position;
    bool is_foreseen; /* An earlier fork has found all that the node asks of the sizes. */
    const struct fact *const *revised; /* By slot, what stands in for an input; may be NULL. */
    struct dim trips; /* For observers: how often a Loop, Scan or SequenceMap runs its body. */
};

/* For observers: the calls that led to the node, or NULL; and how many graphs enclose it. */
const struct call_site *infer_called_from(const struct infer *in);
int infer_depth(const struct infer *in);

struct shape_function {
    enum op_domain domain;
    char op[sizeof((struct op_signature *)0)->name];
    void (*infer)(struct infer *in);
};

/* shapes/ops/NAME.c defines `const struct shape_function shapes_NAME[]`, ended by `{0}`. */

/* Inputs. An omitted one is unknown. */
bool infer_has_input(const struct infer *in, uint32_t slot);

static inline const struct fact *infer_input(const struct infer *in, uint32_t slot)
{
    const struct value *value = slot < in->node->n_inputs ? in->node->inputs[slot] : NULL;

    if (in->revised && value && in->revised[slot])
        return in->revised[slot];
    return value ? &in->facts[value->id] : &fact_unknown;
}

/* Counts from the end if negative. Unknown if the rank is, or has no such axis. */
struct dim infer_input_dim(const struct infer *in, uint32_t slot, int axis);
/*
 * The entries of an integer list or scalar, as many as its shape says, any of which may be unknown.
 * NULL if even their number is unknown, or is above LIMIT_TRACKED_ELEMENTS.
 */
const struct dim *infer_input_list(struct infer *in, uint32_t slot, int *count);
/* The same, but NULL unless every entry is a constant. */
const int64_t *infer_input_ints(struct infer *in, uint32_t slot, int *count);
/* The only element of an integer or boolean tensor. */
struct dim infer_input_scalar(struct infer *in, uint32_t slot);

/* Attributes, with references to a function's parameters resolved. */
const struct attr *infer_attr(const struct infer *in, const char *name);
int64_t infer_attr_int(const struct infer *in, const char *name, int64_t fallback);
float infer_attr_float(const struct infer *in, const char *name, float fallback);
const char *infer_attr_text(const struct infer *in, const char *name, const char *fallback);
/* NULL and a count of 0 when absent. */
const int64_t *infer_attr_ints(const struct infer *in, const char *name, int *count);
/* For a list that may be too long to hold: see format/entries.h. An absent one has no entries. */
struct entries_reader infer_attr_reader(const struct infer *in, const char *name,
                                        struct arena *arena);
/* The value's position in `choices`, `fallback` if absent, or -1 after reporting an unknown one. */
int infer_attr_choice(struct infer *in, const char *name, const char *const *choices, int fallback);
/* The type that an attribute names, `fallback` if absent, or unknown after reporting a bad one. */
enum dtype infer_attr_dtype(struct infer *in, const char *name, enum dtype fallback);

/* Outputs. Writing to an omitted one is harmless. */
bool infer_has_output(const struct infer *in, uint32_t slot);
struct fact *infer_output(struct infer *in, uint32_t slot);
/* For types that follow from an attribute. The engine checks it against the signature. */
void infer_set_dtype(struct infer *in, uint32_t slot, enum dtype dtype);
/* Copies the dims. A negative rank, or one above LIMIT_RANK, leaves the shape unknown. */
void infer_set_shape(struct infer *in, uint32_t slot, const struct dim *dims, int rank);
/* Gives the output that many unknown dims, to be filled in. `rank` is 0 to LIMIT_RANK. */
struct dim *infer_set_rank(struct infer *in, uint32_t slot, int rank);
/* The input's shape, without its type or contents. */
void infer_copy_shape(struct infer *in, uint32_t output, uint32_t input);
#define INFER_SHAPE(in, slot, ...)                                                                 \
    infer_set_shape(in, slot, (const struct dim[]){__VA_ARGS__},                                   \
                    (int)ARRAY_LEN(((const struct dim[]){__VA_ARGS__})))
/* Says that the outputs' ranks follow the inputs' sizes. */
void infer_rank_varies(struct infer *in);
/* A fresh symbol for a size that depends on the data. Bounds are inclusive, and may be unknown. */
struct dim infer_data_dependent(struct infer *in, struct dim lowest, struct dim highest);

/*
 * States what must hold for the node to run. False if that is refuted, and the caller then calls
 * infer_fail. Otherwise it is proved, recorded as a condition on sizes, or unknown.
 */
bool infer_require(struct infer *in, struct dim condition);
/* The same for alternatives of which each is an ordinary way to use the operator. */
bool infer_require_a_case(struct infer *in, struct dim cases);
bool infer_require_equal(struct infer *in, struct dim a, struct dim b);
/*
 * Reports a proved fault at the node; never NULL, so finding_help can follow. Outputs keep what was
 * set, so set only what does not rest on the faulty operand. Only a node's first fault is shown.
 */
PRINTF_LIKE(3)
struct finding *infer_fail(struct infer *in, enum fault fault, const char *format, ...);
/* The same for what the specification allows and runtimes refuse. Inference goes on. */
PRINTF_LIKE(3)
struct finding *infer_warn(struct infer *in, enum fault fault, const char *format, ...);
/* Names an input as involved: adds its tensor, and a note with its type, shape and origin. */
void infer_blame(struct infer *in, struct finding *finding, uint32_t slot);
/* For messages: an input's shape, "[batch,3,8,8]"; and its name in the signature, "W". */
const char *infer_shape_text(struct infer *in, uint32_t slot);
const char *infer_input_name(const struct infer *in, uint32_t slot);

/*
 * Broadcasts `dims` into `result`, which has room for LIMIT_RANK and starts with a rank of 0. False
 * if they are refuted to fit; it reports nothing.
 */
bool infer_broadcast_into(struct infer *in, struct dim *result, int *result_rank,
                          const struct dim *dims, int rank);
/* Gives the output the broadcast shape of those inputs that are present, or reports why not. */
bool infer_broadcast_inputs(struct infer *in, uint32_t output, const uint32_t *slots, size_t count);
/* Of two dims that were required to be equal, the more informative. */
struct dim infer_either(struct dim a, struct dim b);

/* The shape function of any operator whose first output is shaped like its first input. */
void infer_same_shape(struct infer *in);
/* NULL for an operator that has none. */
const struct shape_function *shape_function_of(const struct op_signature *signature);
