/* Something to tell the user, and where in the model it is. */
#pragma once

#include "base/names.h"
#include "findings/remedy.h"
#include "results/severity.h"

struct node;
struct value;
struct tensor;

/* The body of a protobuf message in the model's source, without its tag and length. */
struct span {
    uint32_t offset, length;
};

/* What loading and inference can find. The rule that names a kind in `.fault` reports it. */
enum fault {
    FAULT_NONE,

    /* Loading. */
    FAULT_NOT_ONNX,
    FAULT_EMPTY_FILE,
    FAULT_TRUNCATED_FILE,
    FAULT_CORRUPT_FILE,
    FAULT_TEXT_SYNTAX,
    FAULT_EXTERNAL_DATA_LOCATION,
    FAULT_EXTERNAL_DATA_MISSING,
    FAULT_EXTERNAL_DATA_RANGE,
    FAULT_TENSOR_DATA_SIZE,
    FAULT_TENSOR_STORAGE,

    /* The sizes that the user asked for. */
    FAULT_UNKNOWN_INPUT,
    FAULT_INPUT_SHAPE_MISMATCH,
    FAULT_DIM_NAME_CONFLICT,

    /* Types and attributes. */
    FAULT_TYPE_MISMATCH,
    FAULT_TYPE_NOT_ALLOWED,
    FAULT_DECLARED_TYPE_MISMATCH,
    FAULT_QUANT_ZERO_POINT_TYPE,
    FAULT_IF_BRANCH_TYPE,
    FAULT_SUBGRAPH_SIGNATURE,
    FAULT_ATTRIBUTE_VALUE,
    FAULT_OPERATOR_ARGUMENTS, /* Inputs, outputs and attributes that exclude or need each other. */
    FAULT_EINSUM_EQUATION,
    FAULT_TREE_ENSEMBLE,

    /* Shapes. */
    FAULT_INPUT_RANK,
    FAULT_SHAPE_MISMATCH, /* Where no kind below is closer. */
    FAULT_INPUT_VALUE,    /* A known input value that the operator forbids. */
    FAULT_WINDOW_TOO_LARGE,
    FAULT_CONV_CHANNELS,
    FAULT_PARAMETER_SHAPE,
    FAULT_RESHAPE_COUNT,
    FAULT_BROADCAST,
    FAULT_MATMUL_INNER_DIM,
    FAULT_CONCAT_SHAPE,
    FAULT_SPLIT_SIZES,
    FAULT_SQUEEZE_NOT_ONE,
    FAULT_AXIS_OUT_OF_RANGE,
    FAULT_INDEX_OUT_OF_RANGE,
    FAULT_TOPK_TOO_LARGE,
    FAULT_RESIZE_ARGUMENTS,
    FAULT_QUANT_PARAM_SHAPE,
    FAULT_DECLARED_SHAPE_MISMATCH,
    FAULT_OUTPUT_DIM_STATIC,
    FAULT_IF_BRANCH_RANK,

    FAULT_COUNT,
};

enum fault_trait {
    FAULT_OF_SIZES = 1 << 0,   /* True at these sizes: in a branch, it counts only if that runs. */
    FAULT_STOPS_NODE = 1 << 1, /* Its node cannot run at these sizes. */
    FAULT_OF_CLAIM = 1 << 2,   /* A declared shape is not the one computed. */
};

bool fault_has(enum fault fault, enum fault_trait trait);

/* What a finding is about besides its node, for its repair. Every part is optional. */
struct finding_subject {
    const struct graph *graph;
    const struct value *value;
    const struct declaration *declaration;
    const struct tensor *tensor;
    const struct attr *attr;
    const struct opset_import *import;
    const struct property *property;
};

/* Every part is optional. */
struct place {
    const struct node *node;
    const struct name *tensor;
    struct span span;
    struct finding_subject subject;
};

#define AT_MODEL ((struct place){0})
struct place at_node(const struct node *node);
/* The value, with its producer if it has one. */
struct place at_value(const struct value *value);
struct place at_tensor(const struct tensor *tensor);
struct place at_import(const struct opset_import *import);
/* An output or a value_info entry, with the producer of its value. */
struct place at_claim(const struct declaration *declaration);
/* Anything else; `tensor` may be NULL. */
struct place at_span(struct span span, const struct name *tensor);

/* The calls that led into a function, innermost first. */
struct call_site {
    const struct node *node;
    const struct call_site *outer;
};

enum { FINDING_TENSORS = 8 };

struct finding {
    struct arena *arena;
    enum fault fault;
    const struct rule *rule; /* Set by lint. */
    enum severity severity;  /* SEVERITY_DEFAULT takes the rule's. */
    bool fixable;            /* `fix` mends it without being asked. */
    bool has_unsafe_fix;     /* `fix --unsafe` does. */
    bool is_stale; /* Of a declaration that inference contradicts: the nodes look right. */
    const struct node *node;
    struct span span;
    struct finding_subject subject;
    const struct remedy *remedy; /* If there is one, it takes the place of the rule's repair. */
    const void *detail;          /* What the rule worked out, for its repair. */
    const struct call_site *called_from;
    const char *message;
    const char *help; /* NULL takes the rule's. */
    const struct name *tensors[FINDING_TENSORS];
    size_t n_tensors;
    const char **notes; /* Supporting facts, a line each, such as where an operand came from. */
    size_t n_notes;
};

/* Set `arena` in a zeroed list before use. */
struct findings {
    struct arena *arena;
    struct finding **items;
    size_t count;
};

/* Messages and notes start in lower case or with a name and have no full stop; help is sentences.
 */
PRINTF_LIKE(4)
struct finding *findings_add(struct findings *list, enum fault fault, struct place place,
                             const char *format, ...);
struct finding *findings_vadd(struct findings *list, enum fault fault, struct place place,
                              const char *format, va_list arguments);
PRINTF_LIKE(2) void finding_help(struct finding *finding, const char *format, ...);
PRINTF_LIKE(2) void finding_note(struct finding *finding, const char *format, ...);
void finding_remedy(struct finding *finding, struct remedy remedy);
/* Ignores NULL, the empty name, repeats and those past the eighth. */
void finding_tensor(struct finding *finding, const struct name *name);
