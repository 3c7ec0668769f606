/* The numbers in --input-shape and --dim become the model's. */
#include "fix/retype.h"
#include "fix/session.h"
#include "fix/verdict.h"

static bool is_wanted(const struct fixer *fixer)
{
    return fixer->request->pins_sizes;
}

/* Every input axis of the same name has the same size. */
static void pin_axis(struct fixer *fixer, const struct declaration *input, int axis, int64_t size)
{
    const struct graph *graph = fixer->model->graph;
    const struct name *param = input->type->dims[axis].param;

    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct type *old = edit_declared_type(fixer->edit, &graph->inputs[i]);

        for (int k = 0; old && k < old->rank; k++)
            if ((&graph->inputs[i] == input && k == axis) ||
                (!old->dims[k].has_value && inputs_is_name(param) && old->dims[k].param == param))
                retype(fixer, "input", &graph->inputs[i],
                       old = type_with_dim(fixer->arena, old, k,
                                           (struct declared_dim){true, size, NULL}));
    }
}

/* The shapes that have names in them are no sizes to infer at, so their numbers are set first. */
static void pin_beside_name(struct fixer *fixer, const struct named_axis *axis)
{
    const struct value *value = model_find_value(fixer->model, axis->input);
    const struct declaration *input = value && !value_is_stored(value) ? value->extra->input : NULL;

    if (!input)
        arena_refuse(fixer->arena, REFUSAL_BAD_REQUEST, "the model has no input '%s'", axis->input);
    if (!input->type || input->type->rank != axis->rank)
        arena_refuse(fixer->arena, REFUSAL_BAD_REQUEST, "input '%s' is %s, and is given %d axes",
                     axis->input, type_text(fixer->arena, input->type), axis->rank);

    const struct declared_dim *dim = &edit_declared_type(fixer->edit, input)->dims[axis->axis];
    if (axis->name || (declared_is_fixed(dim) && dim->value == axis->size))
        return;
    if (declared_is_fixed(dim))
        arena_refuse(fixer->arena, REFUSAL_BAD_REQUEST,
                     "axis %d of input '%s' is fixed at %" PRId64 ", not %" PRId64
                     "; give it a name first, and a size in a second run",
                     axis->axis, axis->input, dim->value, axis->size);
    pin_axis(fixer, input, axis->axis, axis->size);
}

/*
 * PyTorch sorts with a TopK whose k is gathered from a Shape. Once that size is fixed, ONNX Runtime
 * 1.24 to 1.27 take k for a scalar, and refuse the model.
 */
static void store_sort_lengths(struct fixer *fixer)
{
    for (const struct node *node = model_nodes_of(fixer->model, "TopK"); node;
         node = node->next_of_op) {
        const struct value *k = node_is(node, "TopK") ? node_input(node, 1) : NULL;
        size_t count = 0;

        if (!k || !k->producer || !node_is(k->producer, "Gather") || node->graph->function)
            continue;

        const struct fact *fact = inference_fact(fixer_any_feed(fixer), k);
        const struct dim *length = fact_elements(fact, &count);
        if (!length || count != 1 || fact->rank != 1 || !dim_is_const(*length))
            continue;
        edit_set_input(fixer->edit, node, 1,
                       edit_ints(fixer->edit, node->graph, &length->constant, 1));
        fixer_log(fixer, "stored the k of %s, which is now %" PRId64,
                  node_label(fixer->arena, node), length->constant);
    }
}

static void pin_sizes(struct fixer *fixer)
{
    struct session *session = fixer->session;

    for (size_t i = 0; i < fixer->request->n_named_axes; i++)
        pin_beside_name(fixer, &fixer->request->named_axes[i]);
    fixer_commit(fixer);
    session_infer(session, &fixer->settings->sizes);

    struct findings faults = verdict_on_request(fixer->lint, session->rules);
    if (faults.count) {
        session->result.added = faults;
        return;
    }
    refine_list(fixer, "input", fixer->model->graph->inputs, fixer->model->graph->n_inputs,
                REFINE_SIZES);
    refine_declarations(fixer, REFINE_SIZES);
    if (!fixer_commit(fixer))
        session_infer(session, &session->settings.sizes);
    store_sort_lengths(fixer);
}

const struct pass pass_sizes = {"sizes", STAGE_SIZES, is_wanted, pin_sizes};
