#include "rules/common/flow.h"

/* Searches stay local, so that they are linear over a model and end on a cycle. */
enum { MOST_FLOW_DEPTH = 12, MOST_FLOW_STEPS = 256 };

bool node_is_among(const struct node *node, const char *const *op_types)
{
    return node->signature && node->signature->domain == DOMAIN_ONNX &&
           word_index(op_types, node->op_type->text) >= 0;
}

bool use_moves_elements(const struct use *use)
{
    return use->slot == 0 &&
           (node_has(use->node, OP_KEEPS | OP_SELECTS) || node_is(use->node, "Trilu"));
}

bool use_casts(const struct use *use)
{
    return use->slot == 0 && node_has(use->node, OP_CAST);
}

bool use_is_quant_scale(const struct use *use)
{
    const struct op_signature *signature = use->node->signature;
    const struct op_formal *formal = signature ? op_input(signature, use->slot) : NULL;

    return formal && node_has(use->node, OP_QUANTISED) && strcasestr(formal->name, "scale");
}

bool only_feeds_where(const struct node *node)
{
    const struct value *result = node_output(node, 0);

    if (!result || result->is_returned || !result->n_uses)
        return false;
    for (uint32_t i = 0; i < result->n_uses; i++)
        if (!node_is(result->uses[i].node, "Where"))
            return false;
    return true;
}

struct flow_search {
    enum flow (*judge)(const struct use *use, void *data);
    void *data;
    int steps_left;
};

static const struct use *flow_from(struct flow_search *search, const struct value *value,
                                   int depth);

static const struct use *flow_through(struct flow_search *search, const struct use *use, int depth)
{
    const struct node *node = use->node;
    const struct use *found = NULL;

    if (node->callee) {
        const struct graph *body = node->callee->body;

        return use->slot < body->n_inputs ? flow_from(search, body->inputs[use->slot].value, depth)
                                          : NULL;
    }

    enum flow flow = search->judge(use, search->data);
    for (uint32_t i = 0; flow == FLOW_ON && !found && i < node->n_outputs; i++)
        found = flow_from(search, node->outputs[i], depth);
    return flow == FLOW_FOUND ? use : found;
}

static const struct use *flow_from(struct flow_search *search, const struct value *value, int depth)
{
    const struct use *found = NULL;

    if (!value || depth > MOST_FLOW_DEPTH)
        return NULL;
    for (uint32_t i = 0; !found && i < value->n_uses; i++) {
        if (depth && search->steps_left-- <= 0)
            break;
        found = flow_through(search, &value->uses[i], depth + 1);
    }
    return found;
}

const struct use *flow_find(const struct value *value,
                            enum flow (*judge)(const struct use *use, void *data), void *data)
{
    struct flow_search search = {judge, data, MOST_FLOW_STEPS};

    return flow_from(&search, value, 0);
}
