/* Nodes written for another opset than the one that the model imports. */
#include "base/limits.h"
#include "fix/repairs.h"
#include "format/payload.h"
#include "model/fit.h"
#include "model/moved.h"

enum { MOST_SLOTS = 8, MOST_ELEMENTS = 1 << 20 };

/* A node's new form. Drawing it up changes nothing, so it also answers whether there is one. */
struct plan {
    struct lint *lint;
    struct store *store;
    const struct node *node;
    struct {
        const struct value *value; /* With no constant either, the slot is blank. */
        const struct tensor *constant;
        const struct attr *replaces;
    } slots[MOST_SLOTS];
    struct attr new_attrs[MOST_SLOTS];
    uint32_t n_slots, n_new_attrs;
    const char *old_rounding; /* Set if a Resize is to sample as at opset 10. */
    struct buffer summary;
};

static bool plan_constant(struct plan *plan, uint32_t slot, const struct tensor *constant)
{
    plan->slots[slot].constant = constant;
    plan->n_slots = MAX(plan->n_slots, slot + 1);
    return constant;
}

/* NULL if the type cannot hold the numbers. */
static const struct tensor *tensor_of_attr(struct plan *plan, const struct attr *attr,
                                           enum dtype dtype, bool is_scalar)
{
    struct arena *arena = plan->lint->arena;
    struct layout layout = {dtype, !is_scalar, &(int64_t){attr->count}};
    double *reals = NEW_ARRAY(arena, double, attr->count);

    if (attr_type_single(attr->type) == ATTR_INT)
        return dtype == DTYPE_INT64 ? store_bytes(plan->store, arena, layout, attr->ints) : NULL;
    if (attr_type_single(attr->type) != ATTR_FLOAT)
        return NULL;
    for (uint32_t i = 0; i < attr->count; i++)
        reals[i] = attr->floats[i];
    return store_reals(plan->store, arena, layout, reals);
}

/* False if the input is no stored constant, or does not fit the attribute. */
static bool plan_input_as_attribute(struct plan *plan, const struct moved_operand *moved,
                                    const struct value *input)
{
    struct arena *arena = plan->lint->arena;
    const struct tensor *tensor = value_tensor(input);
    struct attr *attr = &plan->new_attrs[plan->n_new_attrs++];

    if (!tensor || tensor->rank > 1 || tensor->count < 1 ||
        (tensor->count > 1 && !attr_type_is_list(moved->attr_type)))
        return false;
    *attr = (struct attr){.name = names_intern_text(&plan->lint->model->names, moved->attribute),
                          .type = moved->attr_type,
                          .count = (uint32_t)tensor->count};
    if (attr_type_single(attr->type) == ATTR_INT)
        return (attr->ints = payload_ints(arena, tensor, MOST_ELEMENTS));

    const double *reals = payload_reals(arena, tensor, MOST_ELEMENTS);
    float *floats = NEW_ARRAY(arena, float, reals ? tensor->count : 0);
    for (uint32_t i = 0; reals && i < attr->count; i++)
        if ((floats[i] = (float)reals[i]) != reals[i])
            return false;
    attr->floats = floats;
    return reals;
}

static void summarise(struct plan *plan, const char *format, const char *operand)
{
    buffer_puts(&plan->summary, plan->summary.length ? ", " : "");
    buffer_printf(&plan->summary, format, operand);
}

static enum dtype dtype_from_inputs(const struct node *node, uint32_t slot,
                                    const enum dtype *dtypes)
{
    const struct op_formal *output =
        node->op->signature ? op_output(node->op->signature, slot) : NULL;

    for (uint32_t i = 0; output && output->is_homogeneous && i < MIN(node->n_inputs, MOST_SLOTS);
         i++) {
        const struct op_formal *input = op_input(node->op->signature, i);

        if (input && input->constraint == output->constraint && node->inputs[i] &&
            dtypes[node->inputs[i]->id])
            return dtypes[node->inputs[i]->id];
    }
    return DTYPE_UNKNOWN;
}

/* By value id. Inference stops at a node that does not fit, and each Clip of a chain needs a type.
 */
static void *spread_dtypes(struct lint *lint)
{
    const struct model *model = lint->model;
    enum dtype *dtypes = NEW_ARRAY(lint->arena, enum dtype, model->n_values);

    for (uint32_t i = 0; i < model->n_graphs; i++) {
        const struct graph *graph = model->graphs[i];

        for (uint32_t k = 0; k < graph->n_values; k++)
            dtypes[graph->values[k]->id] = lint_fact(lint, graph->values[k])->dtype;
        for (uint32_t k = 0; k < graph->n_nodes; k++) {
            const struct node *node = graph->order[k];

            for (uint32_t slot = 0; slot < node->n_outputs; slot++)
                if (node->outputs[slot] && !dtypes[node->outputs[slot]->id])
                    dtypes[node->outputs[slot]->id] = dtype_from_inputs(node, slot, dtypes);
        }
    }
    return dtypes;
}

static enum dtype dtype_of_data(const struct plan *plan)
{
    const enum dtype *dtypes = lint_shared(plan->lint, spread_dtypes);
    const struct value *data = node_input(plan->node, 0);

    return data ? dtypes[data->id] : DTYPE_UNKNOWN;
}

static bool plan_attribute_as_input(struct plan *plan, const struct attr *attr,
                                    const struct moved_operand *moved)
{
    enum dtype dtype = moved->dtype ? moved->dtype : dtype_of_data(plan);

    /* An empty list and an absent one mean the same as attributes, but not as inputs. */
    if (moved->slot >= MOST_SLOTS || plan->slots[moved->slot].value ||
        plan->slots[moved->slot].constant || attr->type != moved->attr_type || !attr->count ||
        (attr->reference && attr->reference->length))
        return false;

    plan->slots[moved->slot].replaces = attr;
    summarise(plan, "attribute '%s' is now an input", moved->attribute);
    return plan_constant(plan, moved->slot, tensor_of_attr(plan, attr, dtype, moved->is_scalar));
}

/* Slice had no steps before it took inputs. */
static bool is_unit_steps(const struct plan *plan, uint32_t slot)
{
    const struct tensor *tensor =
        slot == 4 && node_is(plan->node, "Slice") ? value_tensor(plan->node->inputs[slot]) : NULL;
    const int64_t *steps = tensor ? payload_ints(plan->lint->arena, tensor, LIMIT_RANK) : NULL;

    for (int64_t i = 0; steps && i < tensor->count; i++)
        if (steps[i] != 1)
            return false;
    return steps;
}

static bool plan_moves(struct plan *plan)
{
    const struct node *node = plan->node;
    struct moved_operand moved;

    for (uint32_t i = 0; i < node->n_attrs; i++)
        if (moved_to_input(node, &node->attrs[i], &moved) &&
            !plan_attribute_as_input(plan, &node->attrs[i], &moved))
            return false;
    for (uint32_t slot = node->op->signature->max_inputs; slot < node->n_inputs; slot++) {
        if (!node->inputs[slot] || is_unit_steps(plan, slot))
            continue;
        if (!moved_to_attribute(node, slot, &moved) || node_attr(node, moved.attribute) ||
            !plan_input_as_attribute(plan, &moved, node->inputs[slot]))
            return false;
        summarise(plan, "input '%s' is now an attribute", moved.input);
    }
    plan->n_slots = MIN(plan->n_slots, node->op->signature->max_inputs);
    return true;
}

/* From opset 13 on, two inputs are a legal count, and only the length tells scales from a roi. */
static bool has_scales_second(const struct plan *plan)
{
    const struct node *node = plan->node;
    const struct fact *data = lint_fact(plan->lint, node_input(node, 0));
    const struct fact *second = lint_fact(plan->lint, node_input(node, 1));

    if (node->n_inputs != 2 || !node->inputs[1] || (second->dtype && second->dtype != DTYPE_FLOAT))
        return false;
    if (second->rank == 1 && data->rank > 0 && dim_is_const(second->dims[0]))
        return dim_is(second->dims[0], data->rank) && !node_attr(node, "axes");
    return node->op->opset < 13;
}

/* Opset 10 rounds a position down where it enlarges, and up where it shrinks. NULL for both. */
static const char *old_rounding(const struct plan *plan)
{
    const struct tensor *tensor = value_tensor(plan->node->inputs[1]);
    const double *scales = tensor ? payload_reals(plan->lint->arena, tensor, LIMIT_RANK) : NULL;
    bool shrinks = false, enlarges = false;

    if (!same_text(node_attr_text(plan->node, "mode", "nearest"), "nearest"))
        return "floor";
    for (int64_t i = 0; scales && i < tensor->count; i++) {
        shrinks |= scales[i] < 1;
        enlarges |= scales[i] > 1;
    }
    return !shrinks ? "floor" : enlarges ? NULL : "ceil";
}

static bool plan_resize(struct plan *plan)
{
    const struct node *node = plan->node;

    if (node->op->opset < 11)
        return false;
    if (has_scales_second(plan)) {
        plan->slots[2] = plan->slots[1];
        plan->slots[1].value = NULL;
        plan->n_slots = 3;
        summarise(plan, "%s is now the third input", "scales");
        /* Opset 11 changed the defaults. A node with a newer attribute was written for those. */
        if (node->n_attrs == (node_attr(node, "mode") != NULL) &&
            !same_text(node_attr_text(node, "mode", ""), "cubic")) {
            if (!(plan->old_rounding = old_rounding(plan)))
                return false;
            summarise(plan, "%s sample as at opset 10", "two new attributes");
        }
    }
    for (uint32_t slot = 1; node->op->opset < 13 && slot < 3 && slot + 1 < plan->n_slots; slot++) {
        const char *role = op_input(node->op->signature, slot)->name;

        if (plan->slots[slot].value || !(plan->slots[2].value || plan->slots[3].value))
            continue;
        plan_constant(plan, slot,
                      store_bytes(plan->store, plan->lint->arena,
                                  (struct layout){DTYPE_FLOAT, 1, &(int64_t){0}}, NULL));
        summarise(plan, "%s is an empty tensor", role);
    }
    return true;
}

static bool slots_fit(const struct plan *plan)
{
    const struct op_signature *signature = plan->node->op->signature;

    for (uint32_t i = 0; i < plan->n_slots; i++)
        if (!plan->slots[i].value && !plan->slots[i].constant &&
            formal_is_required(op_input(signature, i)))
            return false;
    return plan->n_slots >= signature->min_inputs && plan->n_slots <= signature->max_inputs;
}

static bool draw_plan(struct plan *plan, struct lint *lint, struct store *store,
                      const struct finding *finding)
{
    const struct node *node = finding->node;

    *plan = (struct plan){
        .lint = lint, .node = node, .store = store, .summary = {.arena = lint->arena}};
    if (!node || node->op->status != NODE_OPERATOR || node->n_inputs > MOST_SLOTS ||
        !output_count_fits(node, node->op->signature))
        return false;
    for (; plan->n_slots < node->n_inputs; plan->n_slots++)
        if (node->inputs[plan->n_slots])
            plan->slots[plan->n_slots].value = node->inputs[plan->n_slots];

    return (node_is(node, "Resize") ? plan_resize(plan) : plan_moves(plan)) &&
           plan->summary.length && slots_fit(plan);
}

static enum safety has_plan(struct lint *lint, const struct finding *finding)
{
    struct plan plan;

    return safe_if(draw_plan(&plan, lint, store_open(lint->arena), finding));
}

static enum safety lacks_roi(struct lint *lint, const struct finding *finding)
{
    return safe_if(finding->node && finding->node->n_inputs == 2 && has_plan(lint, finding));
}

static void follow_plan(struct fixer *fixer, const struct finding *finding)
{
    const struct node *node = finding->node;
    struct plan plan;
    const struct value *inputs[MOST_SLOTS];

    if (!draw_plan(&plan, fixer->lint, fixer->store, finding) || !fixer_claim(fixer, node))
        return;

    const struct name *stem = node_name_or_output(node);
    for (uint32_t i = 0; i < plan.n_slots; i++) {
        inputs[i] = plan.slots[i].value;
        if (plan.slots[i].constant)
            inputs[i] = edit_constant(fixer->edit, node->graph,
                                      arena_printf(fixer->arena, "%s_%s", stem->text,
                                                   op_input(node->op->signature, i)->name),
                                      plan.slots[i].constant);
        if (plan.slots[i].replaces)
            edit_remove_attr(fixer->edit, node, plan.slots[i].replaces->name->text);
    }
    edit_set_inputs(fixer->edit, node, (struct values){inputs, plan.n_slots});
    for (uint32_t i = 0; i < plan.n_new_attrs; i++)
        edit_set_attr(fixer->edit, node, plan.new_attrs[i].name->text, &plan.new_attrs[i]);
    if (plan.old_rounding) {
        edit_set_text(fixer->edit, node, "coordinate_transformation_mode", "asymmetric");
        edit_set_text(fixer->edit, node, "nearest_mode", plan.old_rounding);
    }
    fixer_log(fixer, "rewrote %s for opset %" PRId32 ": %s", node_label(fixer->arena, node),
              node->op->opset, plan.summary.data);
}

/* A call lists every output of its function, with no name for one that is not wanted. */
static bool lacks_outputs(const struct node *node)
{
    return node->op->callee && node->n_outputs < node->op->callee->body->n_outputs;
}

static enum safety can_mend_count(struct lint *lint, const struct finding *finding)
{
    const struct node *node = finding->node;

    return safe_if(has_plan(lint, finding) || lacks_outputs(node) || opset_that_fits(lint, node));
}

static void mend_count(struct fixer *fixer, const struct finding *finding)
{
    const struct node *node = finding->node;

    if (has_plan(fixer->lint, finding)) {
        follow_plan(fixer, finding);
    } else if (lacks_outputs(node)) {
        uint32_t count = node->op->callee->body->n_outputs;
        const struct value **outputs = NEW_ARRAY(fixer->arena, const struct value *, count);

        for (uint32_t slot = 0; slot < count; slot++)
            outputs[slot] = node_output(node, slot);
        edit_set_outputs(fixer->edit, node, (struct values){outputs, count});
        fixer_log(fixer, "listed all %" PRIu32 " outputs of %s", count,
                  node_label(fixer->arena, node));
    } else {
        raise_opset_for(fixer, finding);
    }
}

const struct repair repair_attribute_moved_to_input = {can_mend_count, mend_count, false};
const struct repair repair_input_count = {can_mend_count, mend_count, false};
const struct repair repair_required_input_empty = {has_plan, follow_plan, false};
const struct repair repair_resize_arguments = {lacks_roi, follow_plan, false};
