/* What one release of a target accepts, as read from its text. */
#pragma once

#include "targets/limit.h"

struct opset_limit {
    const char *domain;
    int32_t first, last;
    enum outcome outcome;
};

struct listed_op {
    const char *domain;
    int32_t first_opset, last_opset;
    uint64_t releases; /* Bits over the target's versions. */
    bool is_supported;
    const struct listed_op *next; /* Of the same name. */
};

/* The first entry that fits the estimate says whether the accelerator is worth using. */
struct partition_verdict {
    uint32_t partitions, above_percent;
    bool is_certain;
};

struct target_facts {
    const struct target_release *release;
    int32_t last_ir; /* 0 if there is no limit. */
    enum outcome unlisted;
    bool ignores_domain, drops_dead_nodes, folds_badly, has_kernels;
    bool has_device; /* The kernels and their limits are those of a CPU that it falls back on. */
    uint64_t takes_functions; /* The releases that do. */
    struct opset_limit *opsets;
    struct names op_names;
    const struct listed_op **ops; /* By id in `op_names`; of every release. */
    struct target_limit *limits;
    struct partition_verdict *verdicts;
    struct statements *kernels; /* Of every release, each read up to its keyword. */
    size_t n_opsets, n_ops, n_limits, n_verdicts, n_kernels;
};

/* Leaves out what concerns only operators that the model lacks. With a NULL model, reads all. */
const struct target_facts *target_facts(struct arena *arena, const struct target_release *release,
                                        const struct model *model);
/* The IR and opset limits alone. */
const struct target_facts *target_version_facts(struct arena *arena,
                                                const struct target_release *release);

/* The releases that are listed as having, or as lacking, an operator. An opset of 0 is any. */
uint64_t target_releases_listing(const struct target_facts *facts, const char *domain,
                                 const char *op_type, int64_t opset, bool as_supported);
/* The limit that this import breaks, or NULL. */
const struct opset_limit *target_opset_limit_broken(const struct target_facts *facts,
                                                    const struct opset_import *import);
/* The oldest that has the model's contents and opsets. */
int lowest_ir_version(const struct model *model);
/* The IR version that came out with that opset; 0 if it is not known. */
int ir_version_of_opset(enum op_domain domain, int64_t opset);
