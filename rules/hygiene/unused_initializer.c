#include "fix/repairs.h"
#include "format/visit.h"
#include "model/unused.h"
#include "rules/common/group.h"
#include "rules/common/links.h"

/* Exporters leave counters and shapes behind. A layer that was lost is larger. */
enum { FEW_BYTES = 256 };

static bool note_mention(const struct visit *visit, void *names)
{
    bool is_outside = false;

    for (const struct visit *at = visit; !is_outside; at = at->parent) {
        is_outside =
            word_index(WORDS("training_info", "quantization_annotation"), visit_name(at)) >= 0;
        if (!at->parent)
            break;
    }
    if (is_outside && visit_holds_name(visit) && field_type(&visit->field) == WIRE_BYTES)
        names_intern(names, window_bytes(visit->window, visit->field.body),
                     visit->field.body.length);
    return is_outside || !visit->parent;
}

/* The names that training steps and quantisation annotations use, which no node reads. */
static void *find_mentions(struct lint *lint)
{
    struct names *names = NEW(lint->arena, struct names);

    names->arena = lint->arena;
    if (model_has_outside_references(lint->model))
        visit_model(lint->model->window, (struct visitor){.enter = note_mention, .data = names});
    return names;
}

static uint64_t stored_bytes(const struct value *value)
{
    const struct tensor *tensor = value->extra->initializer;

    if (!tensor)
        return value->extra->sparse_initializer->span.length;
    if (!tensor->is_readable)
        return 0;
    return tensor->dtype == DTYPE_STRING ? tensor->length
                                         : (uint64_t)dtype_bytes(tensor->dtype, tensor->count);
}

static void check_graph(struct lint *lint, const struct graph *graph)
{
    struct group unused = {0};
    uint64_t bytes = 0;

    /* Inputs and initializers come first among the values. */
    for (uint32_t i = 0; i < graph->n_values && !graph->values[i]->producer; i++) {
        const struct value *value = graph->values[i];

        if (!is_unused_initializer(value) ||
            names_find(lint_shared(lint, find_mentions), value->name->text))
            continue;
        group_add(&unused, in_graph(graph, at_value(value)));
        bytes += stored_bytes(value);
    }
    if (!unused.count || lint->model->has_broken_links)
        return;

    struct finding *finding = group_attach(
        lint_report(lint, unused.place, "initializer%s %s %s never read%s", plural(unused.count),
                    group_text(lint->arena, &unused), unused.count == 1 ? "is" : "are",
                    bytes ? arena_printf(lint->arena, " (%s)", text_of_bytes(lint->arena, bytes))
                          : ""),
        &unused);
    if (bytes && bytes <= FEW_BYTES)
        finding->severity = SEVERITY_NOTE;
}

const struct rule rule_unused_initializer = {
    .name = "unused-initializer",
    .severity = SEVERITY_WARNING,
    .summary = "An initializer feeds no node and no graph output.",
    .why = "It enlarges the file, and may mean that the export lost a layer. Up to 256 bytes in "
           "all are only a note.",
    .help = "Remove what is not needed. If a layer is missing, reconnect it.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) <float[2] bias = {1, 2}> {\n"
               "    y = Relu(x)\n"
               "}\n",
    .check_graph = check_graph,
    .repair = &repair_unused_initializer,
};
