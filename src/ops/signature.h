/*
 * What each version of each operator takes and gives. The tables are generated, and hold no
 * pointers, which the loader would have to relocate at every start.
 */
#pragma once

#include "ops/attr_type.h"
#include "ops/dtype.h"

enum op_domain {
    DOMAIN_ONNX,
    DOMAIN_ML,
    DOMAIN_PREVIEW,
    DOMAIN_TRAINING, /* ai.onnx.preview.training */
    DOMAIN_MICROSOFT,
    DOMAIN_NCHWC,
    DOMAIN_NHWC,
    DOMAIN_CUSTOM, /* Any other. */
};

/* The ways to hold elements that a type constraint can allow. */
enum type_form {
    FORM_TENSOR,
    FORM_SEQUENCE,
    FORM_OPTIONAL,
    FORM_OPTIONAL_SEQUENCE,
    FORM_SPARSE,
    FORM_MAP_FROM_INT64,
    FORM_MAP_FROM_STRING,
    FORM_SEQUENCE_OF_MAP_FROM_INT64,
    FORM_SEQUENCE_OF_MAP_FROM_STRING,
    FORM_COUNT,
};

/* A type variable. A formal with a fixed type has a constraint of its own, with an empty name. */
struct op_constraint {
    char name[12];
    uint32_t allowed[FORM_COUNT]; /* Bit 1 << dtype. */
};

enum op_presence { FORMAL_SINGLE, FORMAL_OPTIONAL, FORMAL_VARIADIC };

struct op_formal {
    char name[33];
    uint8_t constraint; /* Index into the signature's. */
    uint8_t presence;   /* enum op_presence */
    bool is_homogeneous;
};

struct op_attribute {
    char name[35];
    bool is_required;
    enum attr_type type;
};

enum { OP_UNBOUNDED = INT32_MAX, OP_MOST_CONSTRAINTS = 32 };

struct op_signature {
    char name[36];
    enum op_domain domain;
    int32_t since;
    uint32_t min_inputs, max_inputs, min_outputs, max_outputs;
    bool is_deprecated;
    bool is_runtime_only; /* Defined by ONNX Runtime and not by ONNX. */
    bool takes_any_attribute;
    uint8_t refused_output_counts; /* Bit 1 << count, for gaps between the two bounds. */
    uint8_t n_inputs, n_outputs, n_attributes, n_constraints;
    uint16_t first_input, first_output, first_attribute, first_constraint; /* In the pools. */
};

extern const struct op_formal op_formal_pool[];
extern const struct op_attribute op_attribute_pool[];
extern const struct op_constraint op_constraint_pool[];

static inline const struct op_formal *op_inputs(const struct op_signature *signature)
{
    return op_formal_pool + signature->first_input;
}

static inline const struct op_formal *op_outputs(const struct op_signature *signature)
{
    return op_formal_pool + signature->first_output;
}

static inline const struct op_attribute *op_attributes(const struct op_signature *signature)
{
    return op_attribute_pool + signature->first_attribute;
}

static inline const struct op_constraint *op_constraints(const struct op_signature *signature)
{
    return op_constraint_pool + signature->first_constraint;
}

/* Sorted by domain, name and version. A signature's position is a dense id. */
extern const struct op_signature op_signatures[];
extern const size_t op_signature_count;

/* The newest IR version that the tables know. */
extern const int op_newest_ir_version;

/* The release of ONNX Runtime whose attributes are all known; of later ones, only some may be. */
extern const char op_listed_runtime[];

/* An opset at most this far beyond the newest known is taken for a real one. */
enum { OP_OPSETS_AHEAD = 5 };

/* Whether ONNX defines the domain, rather than a vendor. */
static inline bool op_domain_is_standard(enum op_domain domain)
{
    return domain < DOMAIN_MICROSOFT;
}

enum op_domain op_domain_from_name(const char *name);
/* "ai.onnx" for the default domain. */
const char *op_domain_name(enum op_domain domain);
/* The newest opset that the tables know. */
int op_newest_opset(enum op_domain domain);
/* All versions of an operator, oldest first; NULL and a count of 0 for an unknown one. */
const struct op_signature *op_versions(enum op_domain domain, const char *name, size_t *count);
/* The version in force at that opset, or NULL. */
const struct op_signature *op_find(enum op_domain domain, const char *name, int64_t opset);
/* The formal that a slot binds to, a variadic one included; NULL past the end. */
const struct op_formal *op_input(const struct op_signature *signature, uint32_t slot);
const struct op_formal *op_output(const struct op_signature *signature, uint32_t slot);
const struct op_attribute *op_attribute(const struct op_signature *signature, const char *name);
