#include "fix/repairs.h"
#include "model/unused.h"
#include "rules/common/group.h"
#include "rules/common/links.h"

static uint64_t stored_bytes(const struct value *value)
{
    const struct tensor *tensor = value->initializer;

    if (!tensor)
        return value->sparse_initializer->span.length;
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

        if (!is_unused_initializer(value))
            continue;
        group_add(&unused, in_graph(graph, at_value(value)));
        bytes += stored_bytes(value);
    }
    if (!unused.count || lint_has_broken_links(lint))
        return;
    group_attach(
        lint_report(lint, unused.place, "initializer%s %s %s never read%s", plural(unused.count),
                    group_text(lint->arena, &unused), unused.count == 1 ? "is" : "are",
                    bytes ? arena_printf(lint->arena, " (%s)", text_of_bytes(lint->arena, bytes))
                          : ""),
        &unused);
}

const struct rule rule_unused_initializer = {
    .name = "unused-initializer",
    .severity = SEVERITY_WARNING,
    .summary = "An initializer feeds no node and no graph output.",
    .why = "It enlarges the file, and may mean that the export lost a layer.",
    .help = "Remove what is not needed. If a layer is missing, reconnect it.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) <float[2] bias = {1, 2}> {\n"
               "    y = Relu(x)\n"
               "}\n",
    .check_graph = check_graph,
    .repair = &repair_unused_initializer,
};
