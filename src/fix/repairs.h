/* The repairs that rules name. */
#pragma once

#include "fix/fixer.h"

extern const struct repair repair_attribute_moved_to_input, repair_dead_node,
    repair_declared_shape_mismatch, repair_declared_type_mismatch, repair_duplicate_definition,
    repair_duplicate_initializer, repair_duplicate_node_name, repair_initializer_as_input,
    repair_initializer_input_mismatch, repair_initializer_not_input, repair_input_count,
    repair_missing_io_type, repair_negative_dim, repair_output_dim_static,
    repair_required_input_empty, repair_resize_arguments, repair_topological_order,
    repair_undefined_output, repair_unnamed_graph, repair_unused_initializer;

/* The first node of each name keeps it, and a node with none gets one. */
void make_names_unique(struct fixer *fixer, const struct graph *graph);

enum site_role { SITE_GRAPH, SITE_INPUT, SITE_OUTPUT, SITE_INFO, SITE_INITIALIZER, SITE_SPARSE };

/* The part of the model that a span belongs to. */
struct site {
    uint32_t offset;
    enum site_role role;
    const struct graph *graph;
    const struct declaration *declaration;
    const struct tensor *tensor;
};

/* NULL if the finding is at no graph, declaration or initializer. */
const struct site *site_of(struct lint *lint, const struct finding *finding);
