/* Matching the shapes asked for to the inputs, and saying why one cannot be had. */
#include "shapes/walk.h"

#include "base/suggest.h"
#include "model/describe.h"

enum { MOST_LISTED = 8 };

/* The tensor type that --input-shape speaks of: in a sequence, that of every item. */
static const struct type *shaped_type(const struct type *type)
{
    while (type && (type->kind == TYPE_SEQUENCE || type->kind == TYPE_OPTIONAL))
        type = type->element;
    return type && type->kind == TYPE_TENSOR ? type : NULL;
}

/* TensorFlow calls the tensor "x:0", and converters may or may not keep that. */
static bool adds_port(const char *longer, const char *name)
{
    return starts_with(longer, name) && longer[strlen(name)] == ':';
}

/* An output that gives an axis that name; NULL if there is none. */
static const struct declaration *output_naming(const struct graph *graph, const char *name)
{
    for (uint32_t i = 0; i < graph->n_outputs; i++)
        for (int axis = 0; graph->outputs[i].type && axis < graph->outputs[i].type->rank; axis++)
            if (name_is(graph->outputs[i].type->dims[axis].param, name))
                return &graph->outputs[i];
    return NULL;
}

void requests_report_unknown(struct walk *walk, const char *what, const char *name,
                             const struct names *known)
{
    struct suggestion nearest = {.word = name};
    struct finding *finding =
        walk_draft(walk, FAULT_UNKNOWN_INPUT, AT_MODEL, "the model has no %s '%s'", what, name);
    const struct declaration *output = output_naming(walk->model->graph, name);

    for (uint32_t i = 0; i < known->count; i++)
        suggest_offer(&nearest, known->by_id[i]->text);
    for (uint32_t i = 0; i < known->count; i++)
        if (adds_port(name, known->by_id[i]->text) || adds_port(known->by_id[i]->text, name))
            nearest.best = known->by_id[i]->text;
    if (known->count)
        finding_note(finding, "its %s%s %s %s", what, plural(known->count),
                     known->count == 1 ? "is" : "are",
                     names_text(walk->arena, known->by_id, known->count, MOST_LISTED));
    else
        finding_note(finding, "it has no %ss at all", what);
    if (strchr(name, '=') && strchr(name, ','))
        finding_help(finding, "Repeat the option for each name.");
    else if (nearest.best)
        finding_help(finding, "Did you mean '%s'?", nearest.best);
    else if (output)
        finding_help(finding,
                     "Output '%s' declares '%s', but no input does. Check that the keys of "
                     "dynamic_axes are the inputs' names, and export again.",
                     output->name->text, name);
    else if (!known->count)
        finding_help(finding, "To feed other sizes, export again with dynamic axes. To check the "
                              "model as it is, leave the option out.");
    walk_report(walk, finding);
}

static void report_unknown_input(struct walk *walk, const char *name)
{
    const struct graph *graph = walk->model->graph;
    struct names fed = {.arena = walk->arena};

    for (uint32_t i = 0; i < graph->n_inputs; i++)
        if (input_must_be_fed(&graph->inputs[i]))
            names_intern(&fed, graph->inputs[i].name->text, graph->inputs[i].name->length);
    requests_report_unknown(walk, "input", name, &fed);
}

/* Why the request cannot be fed to the input; NULL if it can. */
static const char *misfit(struct arena *arena, const struct declaration *input,
                          const struct input_request *request)
{
    const struct type *type = shaped_type(input->type);

    if (!type)
        return input->type && input->type->kind ? "it is no tensor" : NULL;
    if (type->rank >= 0 && type->rank != request->rank)
        return arena_printf(arena, "it has rank %d", type->rank);
    for (int i = 0; i < type->rank; i++)
        if (declared_is_fixed(&type->dims[i]) && type->dims[i].value != request->sizes[i])
            return arena_printf(arena, "axis %d is fixed at %" PRId64, i, type->dims[i].value);
    return NULL;
}

/* The request with its channels moved from last to first or back, if that fits; else NULL. */
static const int64_t *in_other_layout(struct arena *arena, const struct declaration *input,
                                      struct input_request request)
{
    const int64_t *given = request.sizes;
    int n_moved = request.rank - 1; /* The batch stays. */
    int64_t *sizes = arena_copy(arena, given, (size_t)request.rank, sizeof *sizes);

    request.sizes = sizes;
    for (int way = 0; way < 2 && n_moved >= 2; way++) {
        for (int i = 0; i < n_moved; i++)
            sizes[1 + i] = given[1 + (i + (way ? 1 : n_moved - 1)) % n_moved];
        if (!misfit(arena, input, &request))
            return sizes;
    }
    return NULL;
}

static void report_misfit(struct walk *walk, const struct declaration *input,
                          const struct input_request *request, const char *reason)
{
    const struct type *type = shaped_type(input->type);
    struct finding *finding =
        walk_draft(walk, FAULT_INPUT_SHAPE_MISMATCH, at_span(input->span, input->name),
                   "input '%s' cannot be %s: %s", input->name->text,
                   text_of_ints(walk->arena, request->sizes, (size_t)request->rank), reason);
    const int64_t *other = in_other_layout(walk->arena, input, *request);

    finding_note(finding, "it is declared as %s", type_text(walk->arena, input->type));
    if (other)
        finding_help(finding, "The channels may belong on another axis: %s would fit.",
                     text_of_ints(walk->arena, other, (size_t)request->rank));
    if (type && type->rank != request->rank)
        finding_help(finding, "Give %d size%s, one for each axis.", type->rank,
                     plural((uint64_t)type->rank));
    walk_report(walk, finding);
}

const struct input_request **requests_match(struct walk *walk)
{
    const struct graph *graph = walk->model->graph;
    const struct input_request **requests =
        NEW_ARRAY(walk->arena, const struct input_request *, graph->n_inputs);

    for (size_t i = 0; i < walk->options->n_inputs; i++) {
        const struct input_request *request = &walk->options->inputs[i];
        const struct value *value = model_find_value(walk->model, request->name);

        if (!value || !value->extra->input) {
            report_unknown_input(walk, request->name);
            continue;
        }

        const char *reason = misfit(walk->arena, value->extra->input, request);
        if (reason)
            report_misfit(walk, value->extra->input, request, reason);
        else if (request->rank <= LIMIT_RANK)
            requests[value->extra->input - graph->inputs] = request;
    }
    return requests;
}
