/* The inputs and outputs of the model and of its subgraphs. */
#include "fix/repairs.h"
#include "fix/retype.h"

static enum safety can_remove_input(struct lint *lint, const struct finding *finding)
{
    return unsafe_if(finding->subject.declaration && !model_has_outside_references(lint->model));
}

static void remove_input(struct fixer *fixer, const struct finding *finding)
{
    const struct declaration *input = finding->subject.declaration;

    edit_undeclare(fixer->edit, input);
    fixer_log(fixer, "removed input '%s'", input->name->text);
    fixer_assume(fixer, "it is not meant to matter, and callers will no longer feed it");
}

static bool is_input(const struct declaration *declaration)
{
    return declaration->value->extra->input == declaration;
}

static enum safety can_free_zeros(struct lint *lint, const struct finding *finding)
{
    (void)lint;
    if (!finding->subject.declaration)
        return REPAIR_NONE;
    return is_input(finding->subject.declaration) ? REPAIR_UNSAFE : REPAIR_SAFE;
}

static const struct type *without_zeros(struct fixer *fixer, const struct declaration *declaration,
                                        bool gives_names)
{
    const struct type *type = declaration->type;

    for (int axis = 0; type && axis < type->rank; axis++) {
        struct declared_dim free = {0};

        if (!type->dims[axis].has_value || type->dims[axis].value)
            continue;
        if (gives_names)
            free.param = edit_fresh_name(
                fixer->edit, arena_printf(fixer->arena, "%s_dim%d", declaration->name->text, axis));
        type = type_with_dim(fixer->arena, type, axis, free);
    }
    return type;
}

/* The zeros that follow from an input's go with it. */
static void free_zeros(struct fixer *fixer, const struct finding *finding)
{
    const struct declaration *declaration = finding->subject.declaration;
    const struct graph *graph = fixer->model->graph;

    if (!is_input(declaration)) {
        const struct type *type = without_zeros(fixer, declaration, false);

        retype(fixer, "output", declaration,
               type_refined(fixer->lint, type, lint_fact(fixer->lint, declaration->value),
                            REFINE_SHAPE));
        return;
    }
    retype(fixer, "input", declaration, without_zeros(fixer, declaration, true));
    fixer_assume(fixer, "0 stood for a size that is free");
    if (!fixer_first_visit(fixer, graph))
        return;
    for (uint32_t i = 0; i < graph->n_outputs; i++)
        retype(fixer, "output", &graph->outputs[i],
               without_zeros(fixer, &graph->outputs[i], false));
    for (uint32_t i = 0; i < graph->n_value_infos; i++)
        retype(fixer, "value_info", &graph->value_infos[i],
               without_zeros(fixer, &graph->value_infos[i], false));
}

/* The size of the input axis that has the name; unknown if there is none. */
static struct dim size_named(struct lint *lint, const struct name *param)
{
    const struct graph *graph = lint->model->graph;

    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct type *type = graph->inputs[i].type;
        const struct fact *fact = lint_fact(lint, graph->inputs[i].value);

        for (int axis = 0; type && type->rank == fact->rank && axis < type->rank; axis++)
            if (type->dims[axis].param == param)
                return fact->dims[axis];
    }
    return DIM_UNKNOWN;
}

/*
 * The output with its own size in place of each name that it borrowed. NULL where a traced
 * size is the likelier fault: on the first axis, or if the size is fixed or a multiple of the name.
 */
static const struct type *with_own_names(struct lint *lint, const struct finding *finding)
{
    const struct declaration *output = finding->subject.declaration;
    const struct fact *fact = lint_fact(lint, output ? output->value : NULL);

    if (!output || is_input(output) || !output->type || output->type->rank != fact->rank)
        return NULL;

    const struct type *type = output->type, *computed = type_refined(lint, NULL, fact, REFINE_ALL);
    for (int axis = 0; axis < fact->rank; axis++) {
        const struct name *param = type->dims[axis].param;
        struct dim size = fact->dims[axis],
                   named = inputs_is_name(param) ? size_named(lint, param) : DIM_UNKNOWN;

        if (!dim_is_known(named) || !dim_is_known(size) || dim_same(named, size))
            continue;
        if (!axis || dim_is_const(size) || dim_is(dim_divides(lint->pool, named, size), 1))
            return NULL;
        type = type_with_dim(lint->arena, type, axis, computed->dims[axis]);
    }
    return types_are_same(type, output->type) ? NULL : type;
}

static enum safety can_name_sizes(struct lint *lint, const struct finding *finding)
{
    return safe_if(with_own_names(lint, finding));
}

static void name_sizes(struct fixer *fixer, const struct finding *finding)
{
    retype(fixer, "output", finding->subject.declaration, with_own_names(fixer->lint, finding));
}

static const struct graph *branch_with_surplus(const struct node *node)
{
    for (uint32_t i = 0; node_is(node, "If") && i < node->n_attrs; i++)
        if (attr_holds(&node->attrs[i], ATTR_GRAPH) &&
            node->attrs[i].graphs[0]->n_outputs > node->n_outputs)
            return node->attrs[i].graphs[0];
    return NULL;
}

static const struct graph *body_without_counter(const struct node *node)
{
    const struct attr *attr = node_attr(node, "body");
    const struct graph *body = attr_holds(attr, ATTR_GRAPH) ? attr->graphs[0] : NULL;

    if (!body || !node_is(node, "Loop") || !body->n_inputs || body->n_inputs + 1 != node->n_inputs)
        return NULL;
    return body->inputs[0].type && body->inputs[0].type->dtype == DTYPE_BOOL ? body : NULL;
}

static enum safety can_fit_subgraph(struct lint *lint, const struct finding *finding)
{
    const struct node *node = finding->node;

    (void)lint;
    return unsafe_if(node && (branch_with_surplus(node) || body_without_counter(node)));
}

static void add_counter(struct fixer *fixer, const struct graph *body)
{
    static const struct type counter = {
        .kind = TYPE_TENSOR, .dtype = DTYPE_INT64, .dtype_number = DTYPE_INT64};
    struct edit *edit = fixer->edit;

    edit_declare(edit, body, ROLE_INPUT, edit_value(edit, body, "iteration"), &counter);
    for (uint32_t i = 0; i < body->n_inputs; i++) {
        edit_undeclare(edit, &body->inputs[i]);
        edit_declare(edit, body, ROLE_INPUT, body->inputs[i].value, body->inputs[i].type);
    }
    fixer_log(fixer, "gave %s the iteration number as its first input",
              scope_label(fixer->arena, body));
    fixer_assume(fixer, "that is the input which it lacks");
}

static void fit_subgraph(struct fixer *fixer, const struct finding *finding)
{
    const struct node *node = finding->node;
    const struct graph *branch = branch_with_surplus(node);

    if (!fixer_claim(fixer, node))
        return;
    if (!branch)
        add_counter(fixer, body_without_counter(node));
    for (uint32_t i = node->n_outputs; branch && i < branch->n_outputs; i++) {
        edit_undeclare(fixer->edit, &branch->outputs[i]);
        fixer_log(fixer, "removed output '%s' of %s", branch->outputs[i].name->text,
                  scope_label(fixer->arena, branch));
        fixer_assume(fixer, "the first outputs are the ones meant");
    }
}

const struct repair repair_unused_input = {can_remove_input, remove_input, true};
const struct repair repair_zero_dim = {can_free_zeros, free_zeros, false};
const struct repair repair_dim_name_conflict = {can_name_sizes, name_sizes, false};
const struct repair repair_subgraph_signature = {can_fit_subgraph, fit_subgraph, false};
