/* One thing that a target demands of a node or a value. data/README.md gives the spelling. */
#pragma once

#include "targets/statement.h"

/* What becomes of a model that breaks a limit. */
enum outcome {
    OUTCOME_UNKNOWN,
    OUTCOME_REFUSED,
    OUTCOME_NEEDS_PLUGIN, /* Refused, unless the user supplies the operator. */
    OUTCOME_WRONG,        /* Accepted, but computes something else. */
    OUTCOME_CHANGED,      /* Accepted with a change, or outside documented support. */
    OUTCOME_FALLBACK,     /* The node runs on the CPU instead. */
    OUTCOME_COUNT,
};

enum operand_kind {
    OPERAND_SELF, /* The value in hand, in a scope other than nodes. */
    OPERAND_LOCATION,
    OPERAND_NAME,
    OPERAND_DOMAIN,
    OPERAND_OPSET,
    OPERAND_INPUTS, /* The list of slots. */
    OPERAND_OUTPUTS,
    OPERAND_INPUT,
    OPERAND_OUTPUT,
    OPERAND_ATTRIBUTE,
};

enum test {
    TEST_PRESENT,
    TEST_CONSTANT,
    TEST_DERIVED,  /* Constant, or computable from constants. */
    TEST_FOLDABLE, /* Constant, or computable from constants and fixed shapes. */
    TEST_FED,      /* It depends on the elements of an input, and not just on shapes. */
    TEST_TENSOR,   /* Not a sequence, a map or an optional. */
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
    TEST_QUIRK,   /* The one numbered `mask`. */
    TEST_ESCAPES, /* As a path, it climbs above where it starts. */
};

enum { LAST_SLOT = 31 };

struct predicate {
    enum test test;
    enum operand_kind operand;
    /* Bits for inputs or outputs; LAST_SLOT stands for all from there on. */
    uint32_t slots;
    uint32_t mask;
    bool is_negated;
    bool takes_slot; /* It looks at the slot in hand, as the demand goes through its own. */
    const char *attribute;
    const char *absent_value; /* What a missing attribute means. Without it, no test applies. */
    double min, max;
    double *numbers;
    size_t n_numbers;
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
    SCOPE_INTERFACE, /* Inputs and outputs. */
    SCOPE_OPERATORS, /* The nodes of `ops`. */
};

/* Broken where every condition holds and the demand does not. */
struct target_limit {
    enum limit_scope scope;
    enum outcome outcome;
    const char *const *ops;
    struct predicate *demand; /* The conditions follow it. */
    size_t n_conditions;
    bool is_of_cpu;   /* It does not bind a node that a device takes. */
    const char *why;  /* NULL where the predicates say it all. */
    const char *help; /* NULL where the remedy follows from the demand. */
    const char *mend; /* What `fix` does about it; NULL where that follows from the demand. */
};

/* OUTCOME_UNKNOWN for a word that names none, which the next refuses. */
enum outcome limit_keyword(struct word word);
enum outcome limit_outcome(const struct statements *in, struct word word);
/* A list of element types, as bits. */
uint32_t limit_dtypes(const struct statements *in, struct word list);
enum limit_scope limit_scope(struct word subjects);
/* Reads the rest of a statement that has been read up to its subjects. */
void limit_read(struct statements *in, struct word subjects, struct target_limit *limit);
