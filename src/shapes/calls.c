/* Calls of a model's own functions: the body is inferred anew for each. */
#include "shapes/walk.h"

const struct attr *call_resolve(const struct frame *frame, const struct attr *attr)
{
    if (!frame)
        return NULL;

    const struct attr *given = node_attr(frame->site->node, attr->reference->text);
    if (given && given->reference)
        given = call_resolve(frame->outer, given);
    return given ? given : function_default(frame->function, attr->reference);
}

static bool check_reference(struct infer *in, const struct attr *attr)
{
    const struct op_signature *signature = in->node->op->signature;
    const struct op_attribute *formal = op_attribute(signature, attr->name->text);
    const struct attr *given = call_resolve(in->walk->frame, attr);
    const char *function = in->walk->frame->function->name->text;

    if (!formal || (given ? given->type == formal->type : !formal->is_required))
        return true;
    if (given)
        infer_fail(in, FAULT_OPERATOR_ARGUMENTS,
                   "attribute '%s' of the call to %s has type %s, but %s needs %s for '%s'",
                   attr->reference->text, function, attr_type_name(given->type), signature->name,
                   attr_type_name(formal->type), formal->name);
    else
        finding_help(infer_fail(in, FAULT_OPERATOR_ARGUMENTS,
                                "the call to %s omits attribute '%s', which %s needs for '%s'",
                                function, attr->reference->text, signature->name, formal->name),
                     "Set the attribute at the call, or give it a default in the function.");
    return false;
}

bool call_check_node(struct infer *in)
{
    const struct node *node = in->node;

    for (uint32_t i = 0; i < node->n_attrs; i++)
        if (node->attrs[i].reference && !check_reference(in, &node->attrs[i]))
            return false;

    for (uint32_t i = 0; i < node->n_inputs; i++) {
        if (!node->inputs[i] || infer_has_input(in, i))
            continue;

        const struct op_formal *formal = op_input(node->op->signature, i);
        if (formal && formal->presence == FORMAL_SINGLE) {
            finding_help(infer_fail(in, FAULT_OPERATOR_ARGUMENTS,
                                    "the call to %s omits input '%s', which %s needs as %s",
                                    in->walk->frame->function->name->text,
                                    node_input_name(node, i)->text, node->op->signature->name,
                                    formal->name),
                         "Pass that input at the call.");
            return false;
        }
    }
    return true;
}

static size_t expanded_size(struct walk *walk, const struct graph *graph, int depth, int call_depth)
{
    size_t *known = &walk->graphs[graph->id].size, size = graph->n_nodes;

    if (*known)
        return *known - 1;
    walk_limit_depth(walk, depth, call_depth);
    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct node *node = graph->nodes[i];

        if (node->op->status == NODE_CALL && !node->op->callee->is_recursive)
            size += expanded_size(walk, node->op->callee->body, depth + 1, call_depth + 1);
        for (uint32_t j = 0; node->op->status == NODE_OPERATOR && j < node->n_attrs; j++)
            if (node->attrs[j].type == ATTR_GRAPH && node->attrs[j].count)
                size += expanded_size(walk, node->attrs[j].graphs[0], depth + 1, call_depth);
        walk_limit_visits(walk, size);
    }
    *known = size + 1;
    return size;
}

void calls_check_size(struct walk *walk)
{
    if (walk->model->n_functions)
        walk->result->n_expanded = expanded_size(walk, walk->model->graph, 0, 0);
}

void call_infer(struct infer *in)
{
    struct walk *walk = in->walk;
    const struct function *function = in->node->op->callee;
    const struct graph *body = function->body;

    if (function->is_recursive || walk->graphs[body->id].is_active) {
        walk_mark_incomplete(in);
        return;
    }
    for (uint32_t i = 0; i < body->n_inputs; i++) {
        walk_bind(walk, body, i, infer_input(in, i));
        if (body->inputs[i].value)
            walk->is_omitted[body->inputs[i].value->id] = !infer_has_input(in, i);
    }

    struct call_site *site = NEW(in->arena, struct call_site);
    const struct frame frame = {site, function, walk->frame};
    *site = (struct call_site){in->node, walk->frame ? walk->frame->site : NULL};
    walk->frame = &frame;
    walk->call_depth++;
    walk_graph(walk, body);
    walk->frame = frame.outer;
    walk->call_depth--;

    for (uint32_t i = 0; i < in->node->n_outputs; i++)
        *infer_output(in, i) = *walk_result(walk, body, i);
}
