/*
 * --fp16. The inputs and outputs of every graph keep their types, and a value is cast at most once,
 * however many nodes read it.
 */
#include "base/buffer.h"
#include "fix/fixer.h"
#include "fix/half/choose.h"
#include "fix/half/narrow.h"
#include "format/payload.h"
#include "lint/ranges.h"

extern const struct pass pass_inline;

struct conversion {
    struct fixer *fixer;
    struct choice choice;
    size_t n_casts, n_tensors;
    uint64_t bytes;
};

/* These take the value in whichever type it is made. */
static bool is_indifferent(const struct use *use)
{
    return node_is(use->node, "Cast") || node_has(use->node, OP_READS_SHAPE);
}

static bool wants_half(const struct conversion *c, const struct use *use)
{
    return reads_half(&c->choice, use->node, use->slot);
}

static bool has_reader(const struct conversion *c, const struct value *value, bool of_half)
{
    for (uint32_t i = 0; i < value->n_uses; i++)
        if (!is_indifferent(&value->uses[i]) && wants_half(c, &value->uses[i]) == of_half)
            return true;
    return !of_half && value->is_returned;
}

/* A Cast to the type that its operand has is an Identity, and ONNX Runtime trips over it. */
static void aim_cast(struct conversion *c, const struct node *node, bool is_from_half)
{
    enum dtype to = lint_fact(c->fixer->lint, node_output(node, 0))->dtype;

    if (to == DTYPE_FLOAT && makes_half(&c->choice, node, 0))
        to = DTYPE_FLOAT16;
    if (to != (is_from_half ? DTYPE_FLOAT16 : DTYPE_FLOAT))
        return;
    edit_set_op(c->fixer->edit, node, "", "Identity");
    for (uint32_t i = 0; i < node->n_attrs; i++)
        edit_remove_attr(c->fixer->edit, node, node->attrs[i].name->text);
}

/* `half` or `wide` is NULL if no reader needs it. */
static void rewire(struct conversion *c, const struct value *value, const struct value *half,
                   const struct value *wide, bool is_made_half)
{
    for (uint32_t i = 0; i < value->n_uses; i++) {
        const struct use *use = &value->uses[i];
        bool takes_half = is_indifferent(use) ? is_made_half : wants_half(c, use);

        if ((takes_half ? half : wide) != value)
            edit_set_input(c->fixer->edit, use->node, use->slot, takes_half ? half : wide);
        if (node_is(use->node, "Cast"))
            aim_cast(c, use->node, takes_half);
    }
}

static const struct value *add_cast(struct conversion *c, const struct node *origin,
                                    const struct value *from, const struct value *result,
                                    enum dtype to)
{
    struct edit *edit = c->fixer->edit;
    const char *stem = arena_printf(c->fixer->arena, "%s_%s", from->name->text, dtype_name(to));

    if (!result)
        result = edit_value(edit, from->graph, stem);
    edit_cast_into(edit, origin, from, result, to);
    c->n_casts++;
    return result;
}

static void retype_infos(struct conversion *c, const bool *is_half)
{
    const struct model *model = c->fixer->model;

    for (uint32_t i = 0; i < model->n_graphs; i++) {
        for (uint32_t j = 0; j < model->graphs[i]->n_value_infos; j++) {
            const struct declaration *info = &model->graphs[i]->value_infos[j];

            if (info->value && info->type && is_half[info->value->id])
                edit_retype(c->fixer->edit, info,
                            type_with_dtype(model->arena, info->type, DTYPE_FLOAT16));
        }
    }
}

/* Returns whether its name now stands for a float16 value. */
static bool convert_stored(struct conversion *c, const struct value *value)
{
    struct fixer *fixer = c->fixer;
    const struct tensor *tensor = value_tensor(value);
    bool keeps_float = has_reader(c, value, false);

    for (uint32_t i = 0; i < value->n_uses; i++)
        keeps_float |= node_is(value->uses[i].node, "Cast") && !wants_half(c, &value->uses[i]);
    if (keeps_float && !payload_is_small(tensor)) { /* Not to store it twice. */
        rewire(c, value, add_cast(c, NULL, value, NULL, DTYPE_FLOAT16), value, false);
        return false;
    }

    const struct value *half = edit_constant(
        fixer->edit, value->graph, arena_printf(fixer->arena, "%s_float16", value->name->text),
        store_convert(fixer->store, fixer->arena, layout_as(tensor, DTYPE_FLOAT16), tensor,
                      narrow_floats, NULL));
    c->n_tensors++;
    c->bytes += (uint64_t)dtype_bytes(DTYPE_FLOAT16, tensor->count);
    rewire(c, value, half, value, !keeps_float);
    if (keeps_float)
        return false;
    if (value->extra->input) {
        edit_undeclare(fixer->edit, value->extra->input);
        fixer_log(fixer, "initializer '%s' is no longer an input", value->name->text);
    }
    edit_replace(fixer->edit, value, half);
    return true;
}

static bool convert_value(struct conversion *c, const struct value *value)
{
    const struct node *producer = value->producer;

    if (!producer || !makes_half(&c->choice, producer, value->slot)) {
        bool is_wanted = has_reader(c, value, true);

        if (is_wanted && value_tensor(value) && value_tensor(value)->is_readable)
            return convert_stored(c, value);
        rewire(c, value, is_wanted ? add_cast(c, producer, value, NULL, DTYPE_FLOAT16) : NULL,
               value, false);
        return false;
    }
    if (value->is_returned) {
        const struct value *half = edit_detach(c->fixer->edit, producer, value->slot);

        rewire(c, value, half, add_cast(c, producer, half, value, DTYPE_FLOAT), true);
        return false;
    }
    rewire(c, value, value,
           has_reader(c, value, false) ? add_cast(c, producer, value, NULL, DTYPE_FLOAT) : NULL,
           true);
    return true;
}

static void log_kept(struct conversion *c, const struct node *node)
{
    struct fixer *fixer = c->fixer;
    const char *label = node_label(fixer->arena, node);

    switch (c->choice.plan->reasons[node->id]) {
    case KEEP_OVERFLOW:
        fixer_log(fixer, "kept %s in float: its values can overflow", label);
        break;
    case KEEP_GROWTH:
        fixer_log(fixer, "kept %s in float: it is part of a normalisation or a long sum", label);
        break;
    case KEEP_SMALL:
        fixer_log(fixer, "kept %s in float: small values matter to it", label);
        break;
    default:
        fixer_log(fixer, "kept %s in float: it computes sizes, positions or angles", label);
    }
}

static void log_conversion(struct conversion *c)
{
    struct fixer *fixer = c->fixer;
    const struct model *model = fixer->model;
    const struct precision_plan *plan = c->choice.plan;
    size_t n_nodes = 0;

    for (uint32_t id = 0; id < model->n_nodes; id++)
        n_nodes += c->choice.narrowed[id] != 0;
    if (!n_nodes && !plan->n_kept)
        return;
    fixer_log(fixer,
              "converted %zu node%s and %zu stored tensor%s to float16, with %zu Cast%s; the "
              "weights are %s smaller",
              n_nodes, plural(n_nodes), c->n_tensors, plural(c->n_tensors), c->n_casts,
              plural(c->n_casts), text_of_bytes(fixer->arena, c->bytes));
    if (plan->n_open)
        fixer_assume(fixer,
                     "what depends on the data stays within 65504 (%zu tensor%s, such as '%s'); "
                     "--ranges would tell",
                     plan->n_open, plural(plan->n_open), plan->open[0]->name->text);
    for (uint32_t i = 0; i < model->n_graphs; i++)
        for (uint32_t j = 0; j < model->graphs[i]->n_nodes; j++)
            if (plan->reasons[model->graphs[i]->nodes[j]->id])
                log_kept(c, model->graphs[i]->nodes[j]);
}

static void convert(struct fixer *fixer)
{
    const struct model *model = fixer->model;
    struct lint *lint = fixer->lint;
    struct conversion c = {.fixer = fixer};
    bool *is_half = NEW_ARRAY(fixer->arena, bool, model->n_values);

    c.choice =
        choose_half(settings_open_ranges(fixer->settings, lint->inference, lint->weights, true));
    for (const struct node *cast = model_nodes_of(model, "Cast"); cast; cast = cast->next_of_op) {
        if (!node_is(cast, "Cast") || lint_fact(lint, node_output(cast, 0))->dtype != DTYPE_FLOAT ||
            !makes_half(&c.choice, cast, 0))
            continue;
        edit_set_int(fixer->edit, cast, "to", DTYPE_FLOAT16);
        if (lint_fact(lint, cast->inputs[0])->dtype == DTYPE_FLOAT16)
            aim_cast(&c, cast, true);
    }
    for (uint32_t i = 0; i < model->n_graphs; i++) {
        for (uint32_t j = 0; !model->graphs[i]->function && j < model->graphs[i]->n_values; j++) {
            const struct value *value = model->graphs[i]->values[j];
            const struct fact *fact = lint_fact(lint, value);

            if (fact->kind == TYPE_TENSOR && fact->dtype == DTYPE_FLOAT)
                is_half[value->id] = convert_value(&c, value);
        }
    }
    retype_infos(&c, is_half);
    log_conversion(&c);
}

static void run(struct fixer *fixer)
{
    if (fixer->settings->skip_weights)
        arena_refuse(
            fixer->arena, REFUSAL_BAD_REQUEST,
            "--fp16 must read the weights to see what fits, so it excludes --skip-weights");
    /* One body may serve calls that need different types. */
    if (fixer->model->n_functions && !fixer_run(fixer, &pass_inline))
        return;
    convert(fixer);
}

static bool is_wanted(const struct fixer *fixer)
{
    return fixer->request->to_fp16;
}

const struct pass pass_fp16 = {"fp16", STAGE_FP16, is_wanted, run};
