/* Whether a node fits a signature. Resolving asks it once; the rules ask again to say why not. */
#pragma once

#include "model/model.h"

/* Before it, Constant was defined for floating types only, which no exporter kept to. */
enum { OPSET_OF_INTEGER_CONSTANTS = 9 };

enum attr_flaw {
    FLAW_NONE,
    FLAW_UNNAMED,
    FLAW_UNKNOWN,              /* The signature has no attribute of that name. */
    FLAW_UNTYPED,              /* It has no `type` field. */
    FLAW_WRONG_FIELD,          /* It holds a value field other than the one its type names. */
    FLAW_WRONG_TYPE,           /* Its type is not the signature's. */
    FLAW_NO_VALUE,             /* Its tensor, graph or type is absent. */
    FLAW_REFERENCE_WITH_VALUE, /* It refers to a function's attribute and holds a value too. */
    FLAW_STRAY_REFERENCE,      /* It refers to a function's attribute from outside any function. */
};

/* The first thing wrong with one attribute. Without a signature, only its own form is judged. */
enum attr_flaw attr_flaw(const struct node *node, const struct attr *attr,
                         const struct op_signature *signature);

bool input_count_fits(const struct node *node, const struct op_signature *signature);
bool output_count_fits(const struct node *node, const struct op_signature *signature);

/* Whether a slot bound to this formal, which may be NULL, needs a name. */
static inline bool formal_is_required(const struct op_formal *formal)
{
    return formal && formal->presence == FORMAL_SINGLE;
}

/* An operator that takes any number of like inputs, such as Concat, needs each that is listed. */
static inline bool input_is_required(const struct op_signature *signature, uint32_t slot)
{
    const struct op_formal *formal = op_input(signature, slot);

    return formal_is_required(formal) || (formal && formal->presence == FORMAL_VARIADIC &&
                                          formal->is_homogeneous && !signature->is_runtime_only);
}

/* Counts, empty names and attributes together. `signature` may be NULL, as for attr_flaw. */
bool node_fits(const struct node *node, const struct op_signature *signature);

/* Whether its opset is newer than the tables, so that a signature is only its last known form. */
static inline bool node_is_ahead(const struct node *node)
{
    return node->op->signature && op_domain_is_standard(node->op->signature->domain) &&
           node->op->opset > op_newest_opset(node->op->signature->domain);
}
