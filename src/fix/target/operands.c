/* Operands and attributes that a target wants written in another way. */
#include "fix/lower/speller.h"
#include "fix/retype.h"
#include "fix/target/mends.h"
#include "format/payload.h"

static const int64_t fixed_one[] = {1};

static bool state_kernel_shape(struct fixer *fixer, const struct node *node)
{
    const struct fact *weights =
        lint_fact(fixer->lint, node_input(node, node_is(node, "QLinearConv") ? 3 : 1));
    const int64_t *sizes = fixed_shape(fixer->arena, weights);

    if (!sizes || weights->rank < 3)
        return false;
    edit_set_ints(fixer->edit, node, "kernel_shape", sizes + 2, (size_t)weights->rank - 2);
    return true;
}

static bool state_tensor(struct fixer *fixer, const struct node *constant)
{
    const struct tensor *tensor = value_tensor(node_output(constant, 0));

    if (!tensor || !tensor->is_readable || tensor->dtype == DTYPE_STRING)
        return false;
    for (uint32_t i = 0; i < constant->n_attrs; i++)
        edit_remove_attr(fixer->edit, constant, constant->attrs[i].name->text);
    edit_set_tensor(
        fixer->edit, constant, "value",
        store_view(fixer->store, fixer->arena, layout_as(tensor, tensor->dtype), tensor));
    return true;
}

static bool state_attribute(struct fixer *fixer, const struct node *node, const char *name)
{
    int rank = lint_fact(fixer->lint, node_input(node, 0))->rank;

    if (node_is(node, "Constant"))
        return state_tensor(fixer, node);
    if (same_text(name, "kernel_shape"))
        return state_kernel_shape(fixer, node);
    if (same_text(name, "mode") && (node_is(node, "Resize") || node_is(node, "Upsample")))
        edit_set_text(fixer->edit, node, name, "nearest");
    else if (same_text(name, "coordinate_transformation_mode"))
        edit_set_text(fixer->edit, node, name, "half_pixel");
    else if (same_text(name, "axis") && ends_with(node->op->type->text, "max") &&
             node->op->opset >= 13 && rank > 0)
        edit_set_int(fixer->edit, node, name, rank - 1);
    else if (same_text(name, "upper") || same_text(name, "sampling_ratio") ||
             node_is(node, "Split"))
        edit_set_int(fixer->edit, node, name, node_is(node, "Trilu"));
    else if (same_text(name, "hidden_size") &&
             fixed_size(lint_fact(fixer->lint, node_input(node, 2)), -1) > 0)
        edit_set_int(fixer->edit, node, name,
                     fixed_size(lint_fact(fixer->lint, node->inputs[2]), -1));
    else if (same_text(name, "value") && node_is(node, "ConstantOfShape"))
        edit_set_tensor(fixer->edit, node, name,
                        store_reals(fixer->store, fixer->arena,
                                    (struct layout){DTYPE_FLOAT, 1, fixed_one}, &(double){0}));
    else
        return false;
    return true;
}

static bool state_inputs(struct fixer *fixer, const struct node *node)
{
    enum dtype quantised =
        lint_fact(fixer->lint,
                  node_is(node, "QuantizeLinear") ? node_output(node, 0) : node_input(node, 0))
            ->dtype;

    if (!ends_with(node->op->type->text, "uantizeLinear") || node_input(node, 2) ||
        dtype_table[quantised].bits != 8 || !dtype_is_integer(quantised) ||
        lint_fact(fixer->lint, node_input(node, 1))->rank != 0)
        return false;
    edit_set_input(fixer->edit, node, 2, edit_scalar(fixer->edit, node->graph, quantised, 0));
    return true;
}

bool state_default(struct fixer *fixer, const struct breach *breach)
{
    const struct predicate *demand = breach->limit->demand;
    const struct node *node = breach->subject.node;

    if (demand->is_negated || (demand->test != TEST_PRESENT && demand->operand != OPERAND_INPUTS) ||
        !(demand->attribute ? state_attribute(fixer, node, demand->attribute)
                            : state_inputs(fixer, node)))
        return false;
    fixer_log(fixer, "wrote out a default of %s", node_label(fixer->arena, node));
    return true;
}

bool omit_attribute(struct fixer *fixer, const struct breach *breach)
{
    const char *name = breach->limit->demand->attribute;

    edit_remove_attr(fixer->edit, breach->subject.node, name);
    fixer_log(fixer, "left '%s' of %s to its default", name,
              node_label(fixer->arena, breach->subject.node));
    return true;
}

static bool copy_operands(struct fixer *fixer, const struct node *node, bool if_shared)
{
    bool has_copied = false;

    for (uint32_t slot = 0; slot < node->n_inputs; slot++) {
        const struct value *value = node->inputs[slot];
        const struct tensor *tensor = fixed_tensor(fixer->model, value);

        if (!tensor || (if_shared ? value->n_uses == 1 : value->graph == node->graph))
            continue;
        edit_set_input(fixer->edit, node, slot,
                       edit_unshared_constant(fixer->edit, node->graph, value->name->text, tensor));
        has_copied = true;
    }
    if (has_copied)
        fixer_log(fixer, "stored the operands of %s %s", node_label(fixer->arena, node),
                  if_shared ? "for it alone" : "in its own graph");
    return has_copied;
}

bool store_operands_inside(struct fixer *fixer, const struct breach *breach)
{
    return copy_operands(fixer, breach->subject.node, false);
}

bool copy_constants(struct fixer *fixer, const struct breach *breach)
{
    return copy_operands(fixer, breach->subject.node, true);
}

bool separate_input(struct fixer *fixer, const struct breach *breach)
{
    const struct node *node = breach->subject.node;
    uint32_t slot = breach->subject.slot;

    edit_set_input(fixer->edit, node, slot,
                   edit_op(fixer->edit, node, "Identity", VALUES(node->inputs[slot])));
    fixer_log(fixer, "put an Identity before %s", node_label(fixer->arena, node));
    return true;
}

bool fence_output(struct fixer *fixer, const struct breach *breach)
{
    const struct node *node = breach->subject.node;
    const struct value *result = node_output(node, 0);

    edit_replace(fixer->edit, result, edit_op(fixer->edit, node, "Max", VALUES(result, result)));
    fixer_log(fixer, "put a Max after %s", node_label(fixer->arena, node));
    return true;
}

/* Resize reads its roi in one mode alone, and takes a missing input for an empty one from opset 13.
 */
static bool fill_resize_operand(struct fixer *fixer, const struct use *use, enum dtype dtype)
{
    const struct node *node = use->node;
    int64_t count = 2 * (int64_t)lint_fact(fixer->lint, node->inputs[0])->rank;

    if (node->op->opset >= 13) {
        edit_set_input(fixer->edit, node, use->slot, NULL);
        return true;
    }
    if (use->slot != 1 || count <= 0 || !dtype_is_float(dtype))
        return false;

    double *corners = NEW_ARRAY(fixer->arena, double, count);
    for (int64_t i = count / 2; i < count; i++)
        corners[i] = 1;
    edit_set_input(fixer->edit, node, 1,
                   edit_reals(fixer->edit, node->graph, "roi", dtype, corners, (size_t)count));
    return true;
}

/* At opset 11, a Resize that is given sizes must have empty scales. Whole factors do as well. */
static bool scale_in_place_of_sizes(struct fixer *fixer, const struct node *node)
{
    const struct fact *in = lint_fact(fixer->lint, node->inputs[0]),
                      *out = lint_fact(fixer->lint, node_output(node, 0));
    int64_t rank = in->rank;
    double *scales = NEW_ARRAY(fixer->arena, double, MAX(rank, 1));

    for (int axis = 0; axis < rank; axis++) {
        int64_t from = fixed_size(in, axis), to = fixed_size(out, axis);

        if (out->rank == rank && dim_same(in->dims[axis], out->dims[axis]))
            from = to = 1;
        if (from < 1 || to < 1 || to % from)
            return false;
        scales[axis] = (double)to / (double)from;
    }
    if (rank < 1)
        return false;
    edit_set_input(
        fixer->edit, node, 2,
        edit_reals(fixer->edit, node->graph, "scales", DTYPE_FLOAT, scales, (size_t)rank));
    edit_set_input(fixer->edit, node, 3, NULL);
    return true;
}

bool fill_empty(struct fixer *fixer, const struct breach *breach)
{
    const struct value *value =
        breach->subject.value ? breach->subject.value : node_output(breach->subject.node, 0);
    bool has_changed = false;

    for (uint32_t i = 0; value && i < value->n_uses; i++) {
        const struct use *use = &value->uses[i];

        if (!node_is(use->node, "Resize") || use->node->op->opset < 11 || !use->slot ||
            !(fill_resize_operand(fixer, use, lint_fact(fixer->lint, value)->dtype) ||
              (use->slot == 2 && scale_in_place_of_sizes(fixer, use->node))))
            continue;
        fixer_log(fixer, "freed %s of the empty '%s'", node_label(fixer->arena, use->node),
                  value->name->text);
        has_changed = true;
    }
    return has_changed;
}

bool store_dequantised(struct fixer *fixer, const struct breach *breach)
{
    enum { MOST_ELEMENTS = 1 << 20 };
    const struct node *node = breach->subject.node;
    const struct tensor *parts[3];
    const double *numbers[3] = {0};

    for (uint32_t slot = 0; slot < 3; slot++) {
        parts[slot] = fixed_tensor(fixer->model, node_input(node, slot));
        if ((slot < 2 || node_input(node, slot)) &&
            !(parts[slot] &&
              (numbers[slot] = payload_reals(fixer->arena, parts[slot], MOST_ELEMENTS))))
            return false;
        if (slot && parts[slot] && parts[slot]->count != 1 &&
            (parts[0]->rank != 1 || parts[slot]->count != parts[0]->count))
            return false;
    }

    double *result = NEW_ARRAY(fixer->arena, double, parts[0]->count);
    for (int64_t i = 0; i < parts[0]->count; i++)
        result[i] = (numbers[0][i] - (numbers[2] ? numbers[2][i % parts[2]->count] : 0)) *
                    numbers[1][i % parts[1]->count];

    struct layout layout = layout_as(parts[0], lint_fact(fixer->lint, node->outputs[0])->dtype);
    const struct tensor *tensor = store_reals(fixer->store, fixer->arena, layout, result);
    if (!tensor)
        return false;
    edit_replace(fixer->edit, node->outputs[0],
                 edit_constant(fixer->edit, node->graph, node->outputs[0]->name->text, tensor));
    fixer_log(fixer, "stored the result of %s", node_label(fixer->arena, node));
    return true;
}

bool rename_node(struct fixer *fixer, const struct breach *breach)
{
    const struct node *node = breach->subject.node;
    char *text = arena_strdup(fixer->arena, node_name(node)->text);

    for (char *at = text; (at = strpbrk(at, "/.")); at++)
        *at = '_';

    const struct name *name = edit_fresh_name(fixer->edit, text);
    edit_set_name(fixer->edit, node, name);
    fixer_log(fixer, "renamed '%s' to '%s'", node_name(node)->text, name->text);
    return true;
}

bool clamp_bounds(struct fixer *fixer, const struct breach *breach)
{
    enum { MOST_AXES = 64 };
    const struct value *value = breach->subject.value;
    const int64_t *bounds = payload_ints(fixer->arena, value->extra->initializer, MOST_AXES);
    size_t count = (size_t)value->extra->initializer->count;
    int64_t clamped[MOST_AXES];

    if (!bounds || value->extra->input || value->extra->initializer->rank != 1 ||
        !is_only_a_slice_bound(value))
        return false;
    for (size_t i = 0; i < count; i++)
        clamped[i] = MAX(MIN(bounds[i], INT32_MAX), INT32_MIN);
    edit_replace(fixer->edit, value, edit_ints(fixer->edit, value->graph, clamped, count));
    fixer_log(fixer, "held the bounds in '%s' within int32", value->name->text);
    return true;
}

bool remove_zipmap(struct fixer *fixer, const struct breach *breach)
{
    const struct node *node =
        breach->subject.node ? breach->subject.node : breach->subject.value->producer;

    if (!fixer->request->is_unsafe || !node || !name_is(node->op->type, "ZipMap") ||
        node->op->status != NODE_OPERATOR || node->is_misfit)
        return false;

    const struct value *maps = node->outputs[0];
    const struct type *type = inferred_type(fixer, node->inputs[0]);
    if (!maps->extra->output || maps->n_uses || !type)
        return false;
    edit_redirect(fixer->edit, maps->extra->output, node->inputs[0]);
    edit_retype(fixer->edit, maps->extra->output, type);
    edit_remove(fixer->edit, node);
    fixer_log(fixer, "removed %s, so that '%s' is a tensor", node_label(fixer->arena, node),
              maps->name->text);
    fixer_assume(fixer, "the caller takes a column for each class, in the order of the labels");
    return true;
}

bool return_copies(struct fixer *fixer, const struct breach *breach)
{
    const struct graph *body = node_attr(breach->subject.node, "body")->graphs[0];

    if (!body->n_nodes)
        return false;
    for (uint32_t i = 2; i < body->n_inputs && i <= body->n_outputs; i++) {
        const struct declaration *output = &body->outputs[i - 1];

        if (output->value == body->inputs[i].value)
            edit_redirect(fixer->edit, output,
                          edit_op(fixer->edit, body->nodes[0], "Identity", VALUES(output->value)));
    }
    fixer_log(fixer, "had the body of %s return copies of its inputs",
              node_label(fixer->arena, breach->subject.node));
    return true;
}
