/* The repairs that rules name. */
#pragma once

#include "fix/fixer.h"

extern const struct repair repair_attribute, repair_attribute_moved_to_input,
    repair_attribute_reference, repair_attribute_type, repair_by_remedy,
    repair_conflicting_opset_import, repair_dead_node, repair_declared_shape_mismatch,
    repair_declared_type_mismatch, repair_default_domain_name, repair_deprecated_op,
    repair_dim_name_conflict, repair_duplicate_attribute, repair_duplicate_definition,
    repair_duplicate_function, repair_duplicate_initializer, repair_duplicate_metadata_key,
    repair_duplicate_node_name, repair_framework_op, repair_if_branch_type,
    repair_initializer_as_input, repair_initializer_input_mismatch, repair_initializer_not_input,
    repair_input_count, repair_ir_version, repair_missing_io_type, repair_negative_dim,
    repair_op_not_in_opset, repair_opset_import, repair_output_dim_static,
    repair_required_input_empty, repair_resize_arguments, repair_subgraph_signature,
    repair_tensor_data_size, repair_topk, repair_topological_order, repair_training_mode,
    repair_undefined_output, repair_unknown_attribute, repair_unnamed_graph,
    repair_unused_initializer, repair_unused_input, repair_zero_dim;

static inline const struct repair *repair_of(const struct finding *finding)
{
    return finding->remedy ? &repair_by_remedy : finding->rule->repair;
}

/* The first node of each name keeps it, and a node with none gets one. */
void make_names_unique(struct fixer *fixer, const struct graph *graph);

/* Gives one input of a node another stored tensor. */
void set_stored_input(struct fixer *fixer, const struct node *node, uint32_t slot,
                      const struct tensor *tensor);
void follow_remedy(struct fixer *fixer, const struct finding *finding, const struct remedy *remedy);
/* For a finding whose remedy converts that value. */
enum safety judge_conversion(struct lint *lint, const struct finding *finding,
                             const struct value *value);
void make_conversion(struct fixer *fixer, const struct finding *finding);
/* For an output that is declared with another type than it has. */
enum safety judge_output_type(struct lint *lint, const struct declaration *output);
void mend_output_type(struct fixer *fixer, const struct declaration *output);

/* Whether the model can be given that opset for the sake of the node, and compute the same. */
bool can_raise_opset(struct lint *lint, const struct node *node, int64_t opset);
void raise_opset(struct fixer *fixer, const struct node *node, int64_t opset);
/* The first later opset that the node fits and that changes no other node's meaning; else 0. */
int64_t opset_that_fits(struct lint *lint, const struct node *node);
void raise_opset_for(struct fixer *fixer, const struct finding *finding);
/* Whether a withdrawn operator can be written as the one that followed it. */
bool has_successor(const struct node *node);
/* Whether the model's source has the same bytes in both. */
bool spans_are_equal(struct lint *lint, struct span a, struct span b);
