/* Puts the body of each local function in the place of its calls. Other passes ask for it. */
#include "base/limits.h"
#include "fix/fixer.h"

/* Whether the body's operators mean the same under the model's imports as under its own. */
static bool fits_imports(const struct edit *edit, const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct node *node = graph->nodes[i];
        const struct op_signature *own = node->op->signature;
        int64_t opset = edit_opset(edit, NULL, node->op->domain->text);

        if (opset && opset != node->op->opset && !node->op->callee &&
            (!own || own != op_find(own->domain, own->name, opset)))
            return false;
        for (const struct attr *attr = node->attrs; attr && attr < node->attrs + node->n_attrs;
             attr++)
            for (uint32_t k = 0; attr_type_single(attr->type) == ATTR_GRAPH && k < attr->count; k++)
                if (!fits_imports(edit, attr->graphs[k]))
                    return false;
    }
    return true;
}

static void inline_call(struct fixer *fixer, const struct node *call)
{
    struct values results = edit_inline(fixer->edit, call, call->op->callee->body, inputs_of(call));

    for (uint32_t i = 0; i < MIN(call->n_outputs, results.count); i++)
        if (call->outputs[i] && results.items[i])
            edit_replace(fixer->edit, call->outputs[i], results.items[i]);
    edit_remove(fixer->edit, call);
    fixer_log(fixer, "replaced %s by its function's body", node_label(fixer->arena, call));
}

/* One level of calls. False if there is none left to take. */
static bool inline_calls(struct fixer *fixer)
{
    const struct model *model = fixer->model;
    bool has_inlined = false;

    for (uint32_t g = 0; g < model->n_graphs; g++) {
        for (uint32_t i = 0; !model->graphs[g]->function && i < model->graphs[g]->n_nodes; i++) {
            const struct node *node = edit_now(fixer->edit, model->graphs[g]->order[i]);

            if (!node || !node->op->callee || node->is_misfit || node->op->callee->is_recursive ||
                !fits_imports(fixer->edit, node->op->callee->body))
                continue;
            inline_call(fixer, node);
            has_inlined = true;
        }
    }
    return has_inlined;
}

static void remove_uncalled(struct fixer *fixer)
{
    const struct model *model = fixer->model;

    for (uint32_t i = 0; i < model->n_functions; i++) {
        const struct node *call = model_nodes_of(model, model->functions[i]->name->text);

        while (call && call->op->callee != model->functions[i])
            call = call->next_of_op;
        if (!call && !model->functions[i]->is_ambiguous)
            edit_remove_function(fixer->edit, model->functions[i]);
    }
}

static void inline_all(struct fixer *fixer)
{
    if (fixer->lint->inference->n_expanded > fixer->model->n_nodes + (size_t)LIMIT_INLINED_NODES)
        arena_refuse(fixer->arena, REFUSAL_LIMIT,
                     "inlining the functions would add more than the limit of %s nodes",
                     text_of_count(fixer->arena, LIMIT_INLINED_NODES));
    do
        if (!inline_calls(fixer))
            remove_uncalled(fixer);
    while (fixer_commit(fixer) && fixer->model->n_functions);
}

static bool is_wanted(const struct fixer *fixer)
{
    (void)fixer;
    return false;
}

const struct pass pass_inline = {"inline", STAGE_SIMPLIFY, is_wanted, inline_all};
