/* Checks a node's types against its signature, and derives those of its outputs. */
#include "model/fit.h"
#include "shapes/constraints.h"
#include "shapes/walk.h"

static bool binds_type(const struct op_formal *formal)
{
    return formal->presence != FORMAL_VARIADIC || formal->is_homogeneous;
}

/* The type variables of a signature, a bit or an entry for each. */
struct bindings {
    uint32_t bound, broken;
    uint32_t slots[OP_MOST_CONSTRAINTS]; /* The input that bound it. */
};

static void bind_input(struct infer *in, struct bindings *bindings, uint32_t slot)
{
    const struct op_signature *signature = in->node->op->signature;
    const struct op_formal *formal = op_input(signature, slot);
    const struct fact *input = infer_input(in, slot);

    if (!formal || !input->kind)
        return;

    uint32_t bit = 1U << formal->constraint, *binder = &bindings->slots[formal->constraint];
    if (!constraint_allows(&op_constraints(signature)[formal->constraint], input)) {
        types_fail_not_allowed(in, slot, &op_constraints(signature)[formal->constraint]);
        bindings->broken |= bit;
    } else if (!binds_type(formal) || (input->kind == TYPE_TENSOR && !input->dtype)) {
        return;
    } else if (!(bindings->bound & bit)) {
        bindings->bound |= bit;
        *binder = slot;
    } else if (fact_types_differ(infer_input(in, *binder), input)) {
        types_fail_mismatch(in, *binder, slot);
        bindings->broken |= bit;
    }
}

void types_apply_signature(struct infer *in)
{
    const struct node *node = in->node;
    const struct op_signature *signature = node->op->signature;
    struct bindings bindings;

    bindings.bound = bindings.broken = 0;
    for (uint32_t i = 0; i < node->n_inputs; i++)
        bind_input(in, &bindings, i);

    for (uint32_t i = 0; i < node->n_outputs; i++) {
        const struct op_formal *formal = op_output(signature, i);

        if (!formal)
            break;
        if (binds_type(formal) && (bindings.bound & ~bindings.broken) >> formal->constraint & 1)
            *infer_output(in, i) =
                fact_type(in->arena, infer_input(in, bindings.slots[formal->constraint]));
        else
            *infer_output(in, i) =
                constraint_implied_type(in->arena, &op_constraints(signature)[formal->constraint]);
    }
}

void types_check_output(struct infer *in, uint32_t slot, const struct fact *fact)
{
    const struct op_signature *signature = in->node->op->signature;
    const struct op_formal *formal = op_output(signature, slot);

    if (!formal || constraint_allows(&op_constraints(signature)[formal->constraint], fact))
        return;
    /* Runtimes load a Constant as an initializer, of any type. The rule warns once. */
    if (in->opset < OPSET_OF_INTEGER_CONSTANTS && node_is(in->node, "Constant"))
        return;
    infer_fail(
        in, FAULT_TYPE_NOT_ALLOWED, "output %s of %s would be %s, expected %s", formal->name,
        signature->name, fact_type_text(in->arena, fact),
        constraint_expectation(in->arena, &op_constraints(signature)[formal->constraint], fact));
}
