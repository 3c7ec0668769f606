/* Sizes in the declared outputs that are legal, but tell callers something untrue. */
#include "shapes/walk.h"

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
    int64_t *sample; /* A size for each symbol. */
};

static struct place at_output(const struct declaration *output)
{
    return (struct place){output->value->producer, output->name, output->span};
}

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
        walk_draft(walk, FAULT_OUTPUT_DIM_STATIC, at_output(output),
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

/*
 * Whether two sizes differ at ordinary input sizes. That they can differ is not enough: a network
 * that pads to a multiple of 32 rightly gives its output the input's names.
 */
static bool usually_differ(struct survey *survey, struct dim a, struct dim b)
{
    static const int64_t samples[] = {64, 448, 3840};
    struct dim_pool *pool = survey->walk->pool;
    size_t count = dim_symbol_count(pool);

    if (dim_is_const(a) || dim_is_const(b))
        return dim_is_const(a) && dim_is_const(b) && !dim_same(a, b);
    if (dim_same(a, b) || !follows_inputs(pool, a) || !follows_inputs(pool, b) ||
        dim_is(dim_eq(pool, a, b), 1))
        return false;
    if (!survey->sample)
        survey->sample = NEW_ARRAY(survey->walk->arena, int64_t, ARRAY_LEN(samples) * count);
    for (size_t i = 0; i < ARRAY_LEN(samples); i++) {
        int64_t *values = survey->sample + i * count, first, second;

        for (size_t j = 0; j < count && !values[count - 1]; j++)
            values[j] = samples[i];
        if (!dim_evaluate(pool, a, values, &first) || !dim_evaluate(pool, b, values, &second) ||
            first == second)
            return false;
    }
    return true;
}

/* With other symbols on each side, a name such as total_length relates the inputs to each other. */
static bool has_same_symbols(const struct dim_pool *pool, struct dim a, struct dim b)
{
    for (size_t i = 0; i < dim_symbol_count(pool); i++)
        if (dim_mentions(pool, a, i) != dim_mentions(pool, b, i))
            return false;
    return true;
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
    if (first->is_reported || !usually_differ(survey, first->size, size) ||
        !has_same_symbols(walk->pool, first->size, size))
        return;
    first->is_reported = true;
    walk_report(walk,
                walk_draft(walk, FAULT_DIM_NAME_CONFLICT, at_output(output),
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
