#include "fix/repairs.h"
#include "format/compare.h"
#include "format/payload.h"
#include "rules/common/links.h"
#include "rules/common/repeats.h"

/* What can be said of the two, as the end of the message. */
static const char *comparison(struct lint *lint, struct arena *scratch, const struct tensor *first,
                              const struct tensor *second)
{
    if (first->dtype != second->dtype || !tensors_have_one_shape(first, second))
        return arena_printf(lint->arena, ", as %s and as %s", tensor_type_text(lint->arena, first),
                            tensor_type_text(lint->arena, second));
    if (!first->is_readable || !second->is_readable || first->dtype == DTYPE_STRING ||
        (lint->settings->skip_weights && !first->bytes))
        return "";
    arena_reset(scratch);
    return payload_equal(scratch, first, second) ? ", with the same contents"
                                                 : ", with different contents";
}

/* Dense initializers, then the values of sparse ones, which may be NULL. */
static const struct tensor *stored_at(const struct graph *graph, uint32_t position)
{
    return position < graph->n_initializers
               ? graph->initializers[position]
               : graph->sparse_initializers[position - graph->n_initializers]->values;
}

static void check_graph(struct lint *lint, const struct graph *graph)
{
    struct repeats *repeats = repeats_start(lint);
    struct arena *scratch = NULL;

    for (uint32_t i = 0; i < graph->n_initializers + graph->n_sparse_initializers; i++) {
        const struct tensor *tensor = stored_at(graph, i);

        if (!tensor || !tensor->name->length)
            continue;

        uint32_t first = repeats_first(repeats, tensor->name, i);
        if (first == i)
            continue;
        if (!scratch)
            scratch = arena_scratch(lint->arena);
        lint_report(lint, in_graph(graph, at_tensor(tensor)), "initializer '%s' is stored twice%s",
                    tensor->name->text,
                    i < graph->n_initializers
                        ? comparison(lint, scratch, stored_at(graph, first), tensor)
                        : "");
    }
}

const struct rule rule_duplicate_initializer = {
    .name = "duplicate-initializer",
    .severity = SEVERITY_ERROR,
    .summary = "Two initializers share a name.",
    .why = "onnx.checker refuses the model, and a runtime that does not picks one of the two "
           "without saying which.",
    .help = "Keep one. If both are needed, rename one and update its readers.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) <float[2] b = {1, 2}, float[2] b = {3, 4}> {\n"
               "    y = Add(x, b)\n"
               "}\n",
    .check_graph = check_graph,
    .repair = &repair_duplicate_initializer,
};
