/* Sizes in the declared outputs that are legal, but tell callers something untrue. */
#include "dims/expr.h"
#include "model/describe.h"
#include "shapes/walk.h"

static const int64_t samples[] = {64, 448, 3840};

/* The first output axis to carry a name that no input has. */
struct output_name {
    struct dim size;
    const struct declaration *output;
    bool is_reported;
};

struct survey {
    struct walk *walk;
    struct names names;
    struct output_name *uses; /* By id in `names`. */
    size_t n_uses;
    int64_t *values; /* For each sample, a size for each symbol. */
};

static bool follows_inputs(const struct dim_pool *pool, struct dim size)
{
    return dim_depends_on(pool, size, SYMBOL_INPUT) && !dim_depends_on(pool, size, SYMBOL_DATA);
}

static bool check_static_axis(struct walk *walk, const struct declaration *output, int axis)
{
    const struct fact *fact = &walk->facts[output->value->id];
    struct dim size = fact->dims[axis];
    int64_t declared = output->type->dims[axis].value;

    /* A size that is always or never the declared one is not for this check. */
    if (declared <= 0 || !follows_inputs(walk->pool, size) ||
        dim_is_const(dim_eq(walk->pool, size, dim_const(declared))))
        return false;

    int symbol = dim_as_symbol(walk->pool, size);
    struct finding *finding =
        walk_draft(walk, FAULT_OUTPUT_DIM_STATIC, at_claim(output),
                   "axis %d of output '%s' is declared as %" PRId64 ", but its size is %s", axis,
                   output->name->text, declared, dim_text(walk->pool, size));
    finding_note(finding, "'%s' is declared as %s, and is %s", output->name->text,
                 type_text(walk->arena, output->type), fact_text(walk->arena, walk->pool, fact));
    if (symbol >= 0)
        finding_help(finding, "Declare the axis as '%s'.",
                     dim_symbol_at(walk->pool, (size_t)symbol)->label);
    walk_report(walk, finding);
    return true;
}

/* Every symbol at that sample's size. */
static int64_t *sample_values(struct survey *survey, size_t sample)
{
    size_t count = dim_symbol_count(survey->walk->pool);

    if (!survey->values) {
        survey->values = NEW_ARRAY(survey->walk->arena, int64_t, ARRAY_LEN(samples) * count);
        for (size_t i = 0; i < ARRAY_LEN(samples) * count; i++)
            survey->values[i] = samples[i / count];
    }
    return survey->values + sample * count;
}

/* Whether the size follows that symbol alone: changing every other symbol leaves it as it is. */
static bool follows_only(struct survey *survey, struct dim size, int symbol)
{
    struct dim_pool *pool = survey->walk->pool;
    int64_t *changed = sample_values(survey, 1), before, after;

    changed[symbol] = samples[0];

    bool is_same = dim_evaluate(pool, size, sample_values(survey, 0), &before) &&
                   dim_evaluate(pool, size, changed, &after) && before == after;
    changed[symbol] = samples[1];
    return is_same;
}

/*
 * Whether two sizes differ at ordinary input sizes. That they can differ is not enough: a network
 * that pads to a multiple of 32 rightly gives its output the input's names.
 */
static bool usually_differ(struct survey *survey, struct dim a, struct dim b)
{
    struct dim_pool *pool = survey->walk->pool;

    if (dim_is_const(a) || dim_is_const(b))
        return dim_is_const(a) && dim_is_const(b) && !dim_same(a, b);
    if (dim_same(a, b) || !follows_inputs(pool, a) || !follows_inputs(pool, b) ||
        dim_is(dim_eq(pool, a, b), 1))
        return false;

    /* A name such as total_length, on a size that follows other inputs, states a relation. */
    int symbol = dim_as_symbol(pool, a);
    if (symbol >= 0 ? !follows_only(survey, b, symbol) : !dim_is(dim_eq(pool, a, b), 0))
        return false;
    for (size_t i = 0; i < ARRAY_LEN(samples); i++) {
        int64_t first, second;

        if (!dim_evaluate(pool, a, sample_values(survey, i), &first) ||
            !dim_evaluate(pool, b, sample_values(survey, i), &second) || first == second)
            return false;
    }
    return true;
}

/* Whether the input's size is known to be free, and yet the output's axis does not follow it. */
static bool ignores_input(const struct walk *walk, struct dim of_input, struct dim size)
{
    int symbol = dim_as_symbol(walk->pool, of_input);

    if (symbol < 0 || !dim_is_const(size) || walk->has_fixed_axes ||
        walk->unvouched & dim_symbol_bits(walk->pool, of_input))
        return false;
    for (size_t i = 0; i < walk->result->n_conditions; i++)
        if (dim_mentions(walk->pool, walk->result->conditions[i].holds, (uint32_t)symbol))
            return false;
    return true;
}

/* Whether this axis and another of the output bear each other's names. */
static bool is_swapped(struct walk *walk, const struct declaration *output, int axis)
{
    const struct fact *fact = &walk->facts[output->value->id];
    struct dim named = inputs_named_size(walk, output->type->dims[axis].param);

    if (dim_as_symbol(walk->pool, named) < 0 || dim_as_symbol(walk->pool, fact->dims[axis]) < 0 ||
        dim_is(dim_eq(walk->pool, named, fact->dims[axis]), 1))
        return false;
    for (int other = axis + 1; other < fact->rank; other++)
        if (dim_same(fact->dims[other], named) &&
            dim_same(inputs_named_size(walk, output->type->dims[other].param), fact->dims[axis]))
            return true;
    return false;
}

static void check_named_axis(struct survey *survey, const struct declaration *output, int axis)
{
    struct walk *walk = survey->walk;
    const struct name *param = output->type->dims[axis].param;
    struct dim size = walk->facts[output->value->id].dims[axis];

    if (!inputs_is_name(param))
        return;

    uint32_t id = names_intern(&survey->names, param->text, param->length)->id;
    if (id == survey->n_uses) {
        struct dim of_inputs = inputs_named_size(walk, param);

        *PUSH(walk->arena, survey->uses, survey->n_uses) =
            dim_is_known(of_inputs) ? (struct output_name){.size = of_inputs}
                                    : (struct output_name){.size = size, .output = output};
    }

    struct output_name *first = &survey->uses[id];
    if (first->is_reported ||
        !(usually_differ(survey, first->size, size) || is_swapped(walk, output, axis) ||
          (!first->output && ignores_input(walk, first->size, size))))
        return;
    first->is_reported = true;
    walk_report(walk,
                walk_draft(walk, FAULT_DIM_NAME_CONFLICT, at_claim(output),
                           "axis %d of output '%s' is named '%s' and its size is %s, but %s uses "
                           "that name for %s",
                           axis, output->name->text, param->text, dim_text(walk->pool, size),
                           first->output
                               ? arena_printf(walk->arena, "output '%s'", first->output->name->text)
                               : "an input",
                           dim_text(walk->pool, first->size)));
}

void interface_check_outputs(struct walk *walk)
{
    const struct graph *graph = walk->model->graph;
    struct survey survey = {.walk = walk, .names = {.arena = walk->arena}};

    for (uint32_t i = 0; i < graph->n_outputs; i++) {
        const struct declaration *output = &graph->outputs[i];
        const struct fact *fact = walk_result(walk, graph, i);
        bool is_static = false;

        if (!output->type || fact->is_tainted || fact->rank != output->type->rank)
            continue;
        for (int axis = 0; axis < fact->rank; axis++) {
            if (!output->type->dims[axis].has_value)
                check_named_axis(&survey, output, axis);
            else if (!is_static)
                is_static = check_static_axis(walk, output, axis);
        }
    }
}
