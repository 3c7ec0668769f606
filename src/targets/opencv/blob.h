/* What OpenCV 4's importer knows of a value. */
#pragma once

#include "targets/opencv/import.h"

enum { MOST_AXES = 8, SIZE_UNKNOWN = INT32_MIN };

/* A shape, or the elements of a short list. A size may be 0 or negative, as OpenCV has it. */
struct extent {
    int32_t rank; /* -1 if it is not known. */
    int32_t at[MOST_AXES];
};

#define EXTENT_UNKNOWN ((struct extent){.rank = -1})

static inline int32_t narrowed(int64_t number)
{
    return number > INT32_MIN && number <= INT32_MAX ? (int32_t)number : SIZE_UNKNOWN;
}

enum depth { DEPTH_UNKNOWN, DEPTH_FLOAT, DEPTH_INTEGER };

/*
 * A constant is a matrix, so a vector is a column; some keep their true rank beside it. A layer
 * that reads a constant makes a layer of it, and it is then both. Nothing is known of a blob that
 * is neither.
 */
struct blob {
    bool is_constant : 1, is_layer : 1;
    bool may_be_layer : 1; /* The reader that would have made it one may have been fused. */
    bool is_reshaped : 1;  /* `extent` is that of its layer, and no longer that of the constant. */
    bool is_true : 1;      /* A constant with the elements that ONNX gives. */
    bool is_fused : 1;     /* Its producer may be dropped before the import. */
    bool is_fed : 1;       /* It depends on the elements of an input, or may. */
    bool has_rank : 1;
    uint8_t rank, depth;
    struct extent extent;
    const struct extent *elements; /* Of a short list that is not true; else NULL. */
};

/* Operators that the importer treats alike. */
enum parser {
    PARSER_OTHER = 1,
    PARSER_ACTIVATION, /* Folded, unlike the next. */
    PARSER_LAYER,      /* The output has the shape of input 0. */
    PARSER_ARITHMETIC,
    PARSER_CAST,
    PARSER_CHANNEL_NORM,
    PARSER_CONCAT,
    PARSER_CONSTANT,
    PARSER_CONV,
    PARSER_EXPAND,
    PARSER_FILL,
    PARSER_FLATTEN,
    PARSER_GATHER,
    PARSER_GATHER_ELEMENTS,
    PARSER_GEMM,
    PARSER_GLOBAL_POOL,
    PARSER_IDENTITY,
    PARSER_LAYER_NORM,
    PARSER_MATMUL,
    PARSER_PAD,
    PARSER_POOL,
    PARSER_RANGE,
    PARSER_REDUCE,
    PARSER_RESHAPE,
    PARSER_RESIZE,
    PARSER_SHAPE,
    PARSER_SLICE,
    PARSER_SPLIT,
    PARSER_SQUEEZE,
    PARSER_TRANSPOSE,
    PARSER_UNSQUEEZE,
};

struct importer {
    const struct inference *inference;
    struct blob *blobs; /* By value id. */
    struct blob absent;
    /* A named size stops it from putting 1 for a free batch, and some layers from working. */
    bool has_dynamic_shapes;
    bool has_vector_input; /* It gains an axis when the model is run. */
    const int64_t *ones;   /* For each symbol, if every free size stands as 1; else NULL. */

    const struct node *node;
    enum parser parser;
    bool folds;
};

static inline struct blob *blob_of(struct importer *importer, const struct value *value)
{
    return value ? &importer->blobs[value->id] : &importer->absent;
}

static inline struct blob *input_blob(struct importer *importer, uint32_t slot)
{
    return blob_of(importer, node_input(importer->node, slot));
}

/* In extents.c. A size that ONNX gives, for the inputs that OpenCV assumes. */
int32_t true_size(const struct importer *importer, struct dim size);
struct extent true_extent(const struct importer *importer, const struct value *value);
/* Negative if a size is unknown or negative, or if the product is past what OpenCV counts. */
int64_t extent_total(const struct extent *extent, int first, int end);
/* As a matrix, which has two axes at least. */
void extent_widen(struct extent *extent);
const struct extent *input_extent(struct importer *importer, uint32_t slot);
struct extent input_elements(struct importer *importer, uint32_t slot);
/* A list that is an attribute in old opsets and input 1 in new ones. An absent one is empty. */
struct extent listed_operand(struct importer *importer, const char *name);

/* In constants.c. */
void take_stored_constant(struct importer *importer, const struct value *value);
/* Of input 0: it notes no shape for an initializer, unless that is an input too or a layer. */
bool lacks_shape(struct importer *importer);
enum import_fault fold_shape(struct importer *importer, struct blob *result);
/* `result` comes with the shape that a layer would give. */
void fold_constant(struct importer *importer, const struct value *output, struct blob *result);

/* In axes.c. Whether each input after the first is a constant with the elements that ONNX gives. */
bool has_true_operands(struct importer *importer);
bool axis_by_axis(struct importer *importer, const struct extent *in, const struct value *output,
                  struct extent *out);

/* In shapes.c. False if the operands do not fit. `extent` starts out unknown. */
bool work_out_extent(struct importer *importer, const struct value *output, struct extent *extent);
