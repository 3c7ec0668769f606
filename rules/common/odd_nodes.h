/* For the rules that compare a node with its operator's signature. */
#pragma once

#include "lint/rule.h"
#include "model/fit.h"

struct node_list {
    const struct node **items;
    size_t count;
};

/* Every node but those known to be ONNX's own operators, well formed. In a healthy model, few. */
const struct node_list *odd_nodes(struct lint *lint);
void each_odd_node(struct lint *lint, void (*check)(struct lint *lint, const struct node *node));

/* The signature that the node is judged by, or NULL. */
static inline const struct op_signature *binding_signature(const struct node *node)
{
    return node->op->status == NODE_OPERATOR ? node->op->signature : NULL;
}

/* Who decides what the node takes: "opset 11", "ai.onnx.ml opset 3" or "ONNX Runtime". */
const char *authority_text(struct arena *arena, const struct node *node);
/* Where the node would be well formed, such as "any opset from 1 to 12"; NULL for nowhere. */
const char *fitting_opsets_text(struct arena *arena, const struct node *node);
/* "X, roi, scales, sizes", with "..." after a variadic one. */
const char *formals_text(struct arena *arena, const struct op_formal *formals, size_t count);

/* Only this many of a node's attributes get a suggestion, which takes a search of them all. */
enum { MOST_SPELLINGS = 32 };
/* The signature's attribute that an unknown one is probably a misspelling of, or NULL. */
const char *intended_attribute(const struct node *node, uint32_t index);

static inline struct place at_attribute(const struct node *node, const struct attr *attr)
{
    return (struct place){.node = node, .span = attr->span, .subject.attr = attr};
}

/*
 * ONNX Runtime extends its own operators without a new version, so a surplus there is proved only
 * for a target that names a release: up to `newest`, or any that was surveyed if that is NULL.
 */
void allow_for_newer_runtime(struct lint *lint, struct finding *finding, const char *newest);
