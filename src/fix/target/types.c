/* Other element types, for a target that lacks one. */
#include "fix/target/mends.h"
#include "format/payload.h"

#include <float.h>
#include <math.h>

/* The most usual first. */
static const enum dtype candidates[] = {DTYPE_INT32,  DTYPE_FLOAT, DTYPE_INT64,
                                        DTYPE_DOUBLE, DTYPE_UINT8, DTYPE_FLOAT16};

struct bounds {
    int64_t lowest, highest;
};

/* The whole numbers that the type holds without a gap. */
static struct bounds exact_integers(enum dtype dtype)
{
    struct bounds bounds = {0};

    if (!dtype_int_range(dtype, &bounds.lowest, &bounds.highest)) {
        bounds.highest = INT64_C(1) << (dtype == DTYPE_DOUBLE  ? DBL_MANT_DIG
                                        : dtype == DTYPE_FLOAT ? FLT_MANT_DIG
                                                               : 11);
        bounds.lowest = -bounds.highest;
    }
    return bounds;
}

/* Whether every element that the value can have is proved to survive a Cast. */
static bool survives(struct lint *lint, const struct value *value, enum dtype to)
{
    const struct fact *fact = lint_fact(lint, value);
    const struct tensor *tensor = value_tensor(value);
    struct bounds own, room = exact_integers(to);
    struct dim least, greatest;
    int64_t unused;

    if (!dtype_int_range(fact->dtype, &own.lowest, &own.highest))
        return dtype_is_float(fact->dtype) && dtype_is_float(to) && dtype_table[to].bits >= 32 &&
               dtype_table[to].bits >= dtype_table[fact->dtype].bits;
    if (own.lowest >= room.lowest && own.highest <= room.highest && fact->dtype != DTYPE_UINT64)
        return true;
    if (tensor) {
        struct tensor_stats stats = weights_stats(lint->weights, tensor);

        return stats.is_known && stats.int_lowest >= room.lowest &&
               stats.int_highest < room.highest;
    }
    fact_extremes(lint->pool, fact, &least, &greatest);
    dim_bounds(lint->pool, least, &own.lowest, &unused);
    dim_bounds(lint->pool, greatest, &unused, &own.highest);
    return own.lowest >= room.lowest && own.highest < room.highest;
}

/* A double loses digits as a float, which is accepted; but a stored one must not overflow. */
static bool fits_float(struct lint *lint, const struct value *value)
{
    const struct tensor *tensor = value_tensor(value);
    struct tensor_stats stats =
        tensor ? weights_stats(lint->weights, tensor) : (struct tensor_stats){0};

    return lint_fact(lint, value)->dtype == DTYPE_DOUBLE &&
           fmax(-stats.lowest, stats.highest) <= FLT_MAX;
}

/* Its results are elements of its operands, or verdicts on them. */
static bool only_chooses(const struct node *node)
{
    return node_has(node, OP_VIEW | OP_KEEPS | OP_SELECTS | OP_COMPARISON | OP_READS_SHAPE) ||
           word_index(WORDS("ArgMax", "ArgMin", "Clip", "Concat", "EyeLike", "Max", "MaxPool",
                            "Min", "NonZero", "OneHot", "Pad", "ReduceMax", "ReduceMin", "Relu",
                            "Sign", "TopK", "Trilu", "Where"),
                      node->op->type->text) >= 0;
}

static bool is_bound_to(const struct op_formal *formal, int constraint)
{
    return formal && formal->constraint == constraint;
}

struct recast {
    struct fixer *fixer;
    const struct node *node;
    int constraint; /* The type variable that changes. */
    enum dtype from;
};

static bool changes_input(const struct recast *recast, uint32_t slot)
{
    return recast->node->inputs[slot] &&
           is_bound_to(op_input(recast->node->op->signature, slot), recast->constraint);
}

/* The output of an EyeLike has a variable of its own, but the type of the input unless told. */
static bool changes_output(const struct recast *recast, uint32_t slot)
{
    const struct node *node = recast->node;

    return node->outputs[slot] &&
           (is_bound_to(op_output(node->op->signature, slot), recast->constraint) ||
            node_is(node, "EyeLike"));
}

static bool keeps_result(const struct recast *recast, enum dtype to, bool may_round)
{
    const struct node *node = recast->node;
    struct lint *lint = recast->fixer->lint;
    bool is_whole = !dtype_is_float(recast->from);

    if (node_is(node, "EyeLike"))
        return true;
    for (uint32_t slot = 0; slot < node->n_inputs; slot++)
        if (changes_input(recast, slot) && !survives(lint, node->inputs[slot], to) &&
            !(may_round && to == DTYPE_FLOAT && fits_float(lint, node->inputs[slot])))
            return false;
    if (!is_whole || only_chooses(node) || (node_is(node, "Pow") && !changes_output(recast, 0)))
        return true;
    /* Sums and products wrap around alike in a wider integer, once they are cast back. */
    if (dtype_is_integer(to) && dtype_table[to].bits > dtype_table[recast->from].bits)
        return recast->from != DTYPE_BOOL && !node_has(node, OP_QUANTISED) &&
               !starts_with(node->op->type->text, "Bit") && !node_is(node, "ReduceMean") &&
               !node_is(node, "ReduceL2");
    for (uint32_t slot = 0; slot < node->n_outputs; slot++)
        if (changes_output(recast, slot) &&
            !(dtype_is_integer(to) && survives(lint, node->outputs[slot], to)))
            return false;
    return dtype_is_integer(to);
}

static void convert_elements(const void *data, uint64_t first, size_t count, const void *in,
                             void *out)
{
    const enum dtype *types = data;

    (void)first;
    for (size_t i = 0; i < count; i++) {
        if (types[1] == DTYPE_FLOAT)
            memcpy((float *)out + i, &(float){(float)element_real(types[0], in, i)}, sizeof(float));
        else
            memcpy((int32_t *)out + i, &(int32_t){(int32_t)element_int(types[0], in, i)},
                   sizeof(int32_t));
    }
}

/* NULL unless the value is a readable tensor, and the type is float or int32. */
static const struct value *stored_as(struct fixer *fixer, const struct value *value, enum dtype to)
{
    const struct tensor *tensor = value->extra->input ? NULL : value_tensor(value);

    if (!tensor || !tensor->is_readable || dtype_table[tensor->dtype].bits < 8 ||
        (to != DTYPE_FLOAT && to != DTYPE_INT32))
        return NULL;

    const enum dtype *types =
        arena_copy(fixer->store->arena, (enum dtype[]){tensor->dtype, to}, 2, sizeof to);
    return edit_constant(fixer->edit, value->graph, value->name->text,
                         store_convert(fixer->store, fixer->arena, layout_as(tensor, to), tensor,
                                       convert_elements, types));
}

static void apply(const struct recast *recast, enum dtype to)
{
    struct fixer *fixer = recast->fixer;
    const struct node *node = recast->node;

    for (uint32_t slot = 0; slot < node->n_inputs; slot++) {
        if (!changes_input(recast, slot))
            continue;

        const struct value *stored = stored_as(fixer, node->inputs[slot], to);
        edit_set_input(fixer->edit, node, slot,
                       stored ? stored : edit_cast(fixer->edit, node, node->inputs[slot], to));
    }
    if (node_is(node, "EyeLike"))
        edit_remove_attr(fixer->edit, node, "dtype");
    for (uint32_t slot = 0; slot < node->n_outputs; slot++) {
        if (!changes_output(recast, slot))
            continue;

        const struct value *old = node->outputs[slot], *raw = edit_detach(fixer->edit, node, slot);
        edit_cast_into(fixer->edit, node, raw, old, lint_fact(fixer->lint, old)->dtype);
    }
    fixer_log(fixer, "made %s compute in %s, for %s", node_label(fixer->arena, node),
              dtype_name(to), dtype_name(recast->from));
}

/* The type variable of one of the node's operands or results, or -1. */
static int constraint_of(const struct node *node, const struct value *operand)
{
    for (uint32_t slot = 0; slot < node->n_inputs; slot++)
        if (node->inputs[slot] == operand || node_is(node, "EyeLike"))
            return op_input(node->op->signature, slot)->constraint;
    return -1;
}

/* Stored int8 weights, and their zero point, move up by 128 together. */
static void shift_up(const void *data, uint64_t first, size_t count, const void *in, void *out)
{
    (void)data;
    (void)first;
    for (size_t i = 0; i < count; i++)
        ((uint8_t *)out)[i] = ((const uint8_t *)in)[i] ^ 0x80;
}

static const struct value *shifted(struct fixer *fixer, const struct node *node,
                                   const struct value *value)
{
    const struct tensor *tensor = value && !value->extra->input ? value_tensor(value) : NULL;

    if (!value)
        return edit_scalar(fixer->edit, node->graph, DTYPE_UINT8, 128);
    if (tensor && tensor->is_readable)
        return edit_constant(fixer->edit, value->graph, value->name->text,
                             store_convert(fixer->store, fixer->arena,
                                           layout_as(tensor, DTYPE_UINT8), tensor, shift_up, NULL));
    value = edit_cast(fixer->edit, node, value, DTYPE_INT32);
    value = edit_op(fixer->edit, node, "Add",
                    VALUES(value, edit_scalar(fixer->edit, node->graph, DTYPE_INT32, 128)));
    return edit_cast(fixer->edit, node, value, DTYPE_UINT8);
}

static bool make_unsigned(struct fixer *fixer, const struct node *node)
{
    bool has_changed = false;

    for (uint32_t slot = 0; slot < 2; slot++) {
        if (lint_fact(fixer->lint, node->inputs[slot])->dtype != DTYPE_INT8)
            continue;
        edit_set_input(fixer->edit, node, slot, shifted(fixer, node, node->inputs[slot]));
        edit_set_input(fixer->edit, node, slot + 2,
                       shifted(fixer, node, node_input(node, slot + 2)));
        has_changed = true;
    }
    if (has_changed)
        fixer_log(fixer, "gave %s uint8 operands, with zero points to match",
                  node_label(fixer->arena, node));
    return has_changed;
}

bool compute_in_other_type(struct fixer *fixer, const struct node *node,
                           const struct value *operand, uint32_t offered)
{
    struct recast recast = {fixer, node, constraint_of(node, operand),
                            lint_fact(fixer->lint, operand)->dtype};

    if (node_is(node, "ConvInteger") || node_is(node, "MatMulInteger"))
        return make_unsigned(fixer, node);
    if (recast.constraint < 0 || node_has(node, OP_CAST | OP_QUANTISED) ||
        node_has_subgraph(node) ||
        lint_fact(fixer->lint, node_output(node, 0))->kind != TYPE_TENSOR ||
        !lint_fact(fixer->lint, node_output(node, 0))->dtype)
        return false;
    offered &= op_constraints(node->op->signature)[recast.constraint].allowed[FORM_TENSOR] &
               ~(1U << recast.from);
    for (size_t i = 0; i < 2 * ARRAY_LEN(candidates); i++) {
        enum dtype to = candidates[i % ARRAY_LEN(candidates)];

        if (offered >> to & 1 && keeps_result(&recast, to, i >= ARRAY_LEN(candidates))) {
            apply(&recast, to);
            return true;
        }
    }
    return false;
}

/* The target is taken to be able to cast to a type that it cannot read from a file. */
static bool retype_stored(struct fixer *fixer, const struct value *value, uint32_t offered)
{
    enum dtype from = value_tensor(value)->dtype;

    for (size_t i = 0; i < 2; i++) {
        enum dtype to = i ? DTYPE_INT32 : DTYPE_FLOAT;
        bool fits = survives(fixer->lint, value, to) ||
                    (to == DTYPE_FLOAT && fits_float(fixer->lint, value));
        const struct value *stored = offered >> to & 1 && fits ? stored_as(fixer, value, to) : NULL;

        if (stored) {
            const struct value *cast = edit_value(fixer->edit, value->graph, value->name->text);

            edit_cast_into(fixer->edit, NULL, stored, cast, from);
            edit_replace(fixer->edit, value, cast);
            fixer_log(fixer, "stored '%s' as %s, with a Cast to %s", value->name->text,
                      dtype_name(to), dtype_name(from));
            return true;
        }
    }
    return false;
}

static bool retype_interface(struct fixer *fixer, const struct value *value, enum dtype to)
{
    struct edit *edit = fixer->edit;
    const struct declaration *declaration =
        value->extra->input ? value->extra->input : value->extra->output;
    const struct value *cast = edit_value(edit, value->graph, value->name->text);
    enum dtype from = lint_fact(fixer->lint, value)->dtype;

    edit_cast_into(edit, NULL, value, cast, value->extra->input ? from : to);
    if (value->extra->input)
        edit_replace(edit, value, cast);
    else
        edit_redirect(edit, declaration, cast);
    edit_retype(edit, declaration, type_with_dtype(fixer->arena, declaration->type, to));
    if (value->extra->info)
        edit_undeclare(edit, value->extra->info);
    fixer_log(fixer, "made '%s' %s, for %s", value->name->text, dtype_name(to), dtype_name(from));
    fixer_assume(fixer, "its values fit, and the caller changes too");
    return true;
}

bool retype_value(struct fixer *fixer, const struct breach *breach)
{
    const struct predicate *demand = breach->limit->demand;
    const struct value *value = breach->subject.value;
    uint32_t offered = demand->is_negated ? ~demand->mask : demand->mask;
    const struct fact *fact = lint_fact(fixer->lint, value);
    enum dtype to = dtype_is_float(fact->dtype) ? DTYPE_FLOAT : DTYPE_INT32;

    if (value_tensor(value))
        return retype_stored(fixer, value, offered);
    if (!fixer->request->is_unsafe || value->graph != fixer->model->graph ||
        !value->extra->input == !value->extra->output || fact->kind != TYPE_TENSOR ||
        fact->dtype == DTYPE_STRING || !(offered >> to & 1) ||
        !(value->extra->input ? value->extra->input : value->extra->output)->type)
        return false;
    return retype_interface(fixer, value, to);
}
