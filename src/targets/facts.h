/* What one release of a target accepts. scripts/generate_targets.py fills these in. */
#pragma once

#include "targets/registry.h"

/* What becomes of a model that breaks a limit. */
enum outcome {
    OUTCOME_UNKNOWN,
    OUTCOME_REFUSED,
    OUTCOME_NEEDS_PLUGIN, /* Refused, unless the user supplies the operator. */
    OUTCOME_WRONG,        /* Accepted, but computes something else. */
    OUTCOME_CHANGED,      /* Accepted with a change, or outside documented support. */
    OUTCOME_FALLBACK,     /* The node runs on the CPU instead. */
};

struct opset_limit {
    const char *domain;
    int32_t first, last;
    enum outcome outcome;
};

struct listed_op {
    const char *name, *domain;
    int32_t first_opset, last_opset;
    bool is_supported;
};

enum operand_kind {
    OPERAND_SELF, /* The value in hand, in a scope other than nodes. */
    OPERAND_LOCATION,
    OPERAND_INPUT,
    OPERAND_EACH_INPUT,
    OPERAND_OUTPUT,
    OPERAND_ATTRIBUTE,
    OPERAND_NAME,
    OPERAND_INPUTS, /* The list of slots. */
    OPERAND_OUTPUTS,
};

enum test {
    TEST_PRESENT,
    TEST_CONSTANT,
    TEST_FOLDABLE, /* Constant, or computable from constants and fixed shapes. */
    TEST_DTYPE,    /* In `mask`. */
    TEST_STORAGE,  /* In `mask`. */
    TEST_RANK,     /* From `min` to `max`. */
    TEST_COUNT,    /* From `min` to `max`. */
    TEST_STATIC,   /* Every axis from `min` on has a fixed size. */
    TEST_NAMED,    /* Every declared axis has a name or a size other than 0. */
    TEST_NUMBERS,  /* From `min` to `max` and among any `numbers`; at `mask`, if that is set. */
    TEST_WORD,     /* Among `words`. */
    TEST_PREFIX,   /* This and the next two compare with `words[0]`. */
    TEST_CONTAINS,
    TEST_CHARACTERS,
    TEST_ESCAPES, /* As a path, it climbs above where it starts. */
};

struct predicate {
    enum test test;
    enum operand_kind operand;
    uint32_t slot;
    uint32_t mask;
    bool is_negated;
    uint8_t n_numbers;
    const char *attribute;
    const char *absent_value; /* What a missing attribute means; NULL leaves the test undecided. */
    double min, max;
    const double *numbers;
    const char *const *words;
};

enum limit_scope {
    SCOPE_NODE,
    SCOPE_INITIALIZER,
    SCOPE_GRAPH_INPUT,
    SCOPE_GRAPH_OUTPUT,
    SCOPE_INTERMEDIATE,
    SCOPE_CONSUMED,
    SCOPE_VALUE,
};

/* Broken where every condition holds and the demand does not. */
struct target_limit {
    enum limit_scope scope;
    enum outcome outcome;
    const char *const *ops; /* NULL for all. */
    int32_t first_opset, last_opset;
    const struct predicate *demand; /* The conditions follow it. */
    size_t n_conditions;
    const char *why;
    const char *help; /* NULL where the remedy follows from the demand. */
};

/* The types for one of a kernel's type variables. */
struct kernel_types {
    const char *variable;
    uint32_t dtypes;
};

/* A kernel serves the operator's versions that were introduced from `first` to `last`. */
struct kernel {
    uint16_t first, last;
    uint16_t n_types;
    const struct kernel_types *types;
};

struct op_kernels {
    const char *name;
    enum op_domain domain;
    uint32_t expands_from; /* From this opset it can be rewritten in other operators; 0: never. */
    const struct kernel *kernels;
    size_t n_kernels;
};

struct kernel_table {
    const char *version;          /* The release that was surveyed. */
    int32_t last_opset;           /* Of the default domain, in that release. */
    const struct op_kernels *ops; /* Sorted by name, then domain. */
    size_t n_ops;
};

/* The first entry that fits the estimate says whether the accelerator is worth using. */
struct partition_verdict {
    uint32_t partitions, above_percent;
    bool is_certain;
};

struct target_facts {
    int32_t last_ir; /* 0 if there is no limit. */
    enum outcome unlisted;
    bool ignores_domain, takes_functions;
    const struct opset_limit *opsets;
    const struct listed_op *ops; /* Sorted by name. */
    const struct target_limit *limits;
    const struct partition_verdict *verdicts;
    size_t n_opsets, n_ops, n_limits, n_verdicts;
    const struct kernel_table *kernels;
};

/* The limit that this import breaks, or NULL. */
const struct opset_limit *target_opset_limit_broken(const struct target_facts *facts,
                                                    const struct opset_import *import);
/* The IR version that came out with that opset; 0 if it is not known. */
int ir_version_of_opset(enum op_domain domain, int64_t opset);
