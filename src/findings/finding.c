#include "findings/finding.h"

#include "model/model.h"

enum { SIZE_FAILURE = FAULT_OF_SIZES | FAULT_STOPS_NODE };

static const uint8_t fault_traits[FAULT_COUNT] = {
    [FAULT_INPUT_RANK] = SIZE_FAILURE,
    [FAULT_SHAPE_MISMATCH] = SIZE_FAILURE,
    [FAULT_INPUT_VALUE] = SIZE_FAILURE,
    [FAULT_WINDOW_TOO_LARGE] = SIZE_FAILURE,
    [FAULT_CONV_CHANNELS] = SIZE_FAILURE,
    [FAULT_PARAMETER_SHAPE] = SIZE_FAILURE,
    [FAULT_RESHAPE_COUNT] = SIZE_FAILURE,
    [FAULT_BROADCAST] = SIZE_FAILURE,
    [FAULT_MATMUL_INNER_DIM] = SIZE_FAILURE,
    [FAULT_CONCAT_SHAPE] = SIZE_FAILURE,
    [FAULT_SPLIT_SIZES] = SIZE_FAILURE,
    [FAULT_SQUEEZE_NOT_ONE] = SIZE_FAILURE,
    [FAULT_AXIS_OUT_OF_RANGE] = SIZE_FAILURE,
    [FAULT_INDEX_OUT_OF_RANGE] = SIZE_FAILURE,
    [FAULT_TOPK_TOO_LARGE] = SIZE_FAILURE,
    [FAULT_RESIZE_ARGUMENTS] = SIZE_FAILURE,
    [FAULT_QUANT_PARAM_SHAPE] = SIZE_FAILURE,
    [FAULT_DECLARED_SHAPE_MISMATCH] = FAULT_OF_SIZES | FAULT_OF_CLAIM,
    [FAULT_OUTPUT_DIM_STATIC] = FAULT_OF_SIZES | FAULT_OF_CLAIM,
    [FAULT_IF_BRANCH_RANK] = FAULT_OF_SIZES,
};

bool fault_has(enum fault fault, enum fault_trait trait)
{
    return fault_traits[fault] & trait;
}

struct place at_node(const struct node *node)
{
    return (struct place){.node = node, .span = node->span};
}

struct place at_value(const struct value *value)
{
    struct place place = {
        .node = value->producer,
        .tensor = value->name,
        .subject = {.graph = value->graph, .value = value, .tensor = value->extra->initializer}};

    if (value->producer)
        place.span = value->producer->span;
    else if (value->extra->initializer)
        place.span = value->extra->initializer->span;
    else if (value->extra->sparse_initializer)
        place.span = value->extra->sparse_initializer->span;
    else if (value->extra->input)
        place.span = value->extra->input->span;
    else if (value->extra->output)
        place.span = value->extra->output->span;
    return place;
}

struct place at_tensor(const struct tensor *tensor)
{
    const struct node *node = tensor->node;
    const struct name *name = node && node->n_outputs ? node_output_name(node, 0) : tensor->name;

    return (struct place){node, name, tensor->span, {.tensor = tensor}};
}

struct place at_import(const struct opset_import *import)
{
    return (struct place){.span = import->span, .subject.import = import};
}

struct place at_claim(const struct declaration *declaration)
{
    struct place place = at_value(declaration->value);

    place.span = declaration->span;
    place.subject.declaration = declaration;
    return place;
}

struct place at_span(struct span span, const struct name *tensor)
{
    return (struct place){.tensor = tensor, .span = span};
}

struct finding *findings_vadd(struct findings *list, enum fault fault, struct place place,
                              const char *format, va_list arguments)
{
    struct finding *finding = NEW(list->arena, struct finding);

    finding->arena = list->arena;
    finding->fault = fault;
    finding->node = place.node;
    finding->span = place.span;
    finding->subject = place.subject;
    finding->message = arena_vprintf(list->arena, format, arguments);
    finding_tensor(finding, place.tensor);
    if (place.node && !node_name(place.node)->length && place.node->n_outputs)
        finding_tensor(finding, node_output_name(place.node, 0));
    *PUSH(list->arena, list->items, list->count) = finding;
    return finding;
}

struct finding *findings_add(struct findings *list, enum fault fault, struct place place,
                             const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    struct finding *finding = findings_vadd(list, fault, place, format, arguments);
    va_end(arguments);
    return finding;
}

void finding_help(struct finding *finding, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    finding->help = arena_vprintf(finding->arena, format, arguments);
    va_end(arguments);
}

void finding_note(struct finding *finding, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *note = arena_vprintf(finding->arena, format, arguments);
    va_end(arguments);
    *PUSH(finding->arena, finding->notes, finding->n_notes) = note;
}

void finding_remedy(struct finding *finding, struct remedy remedy)
{
    finding->remedy = arena_copy(finding->arena, &remedy, 1, sizeof remedy);
}

void finding_tensor(struct finding *finding, const struct name *name)
{
    if (!name || !name->length || finding->n_tensors == FINDING_TENSORS)
        return;
    for (size_t i = 0; i < finding->n_tensors; i++)
        if (finding->tensors[i] == name)
            return;
    finding->tensors[finding->n_tensors++] = name;
}
