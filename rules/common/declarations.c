#include "rules/common/declarations.h"

#include "rules/common/links.h"

void each_declaration(struct lint *lint, const struct graph *graph, declaration_visitor *visit,
                      void *data)
{
    for (uint32_t i = 0; i < graph->n_inputs; i++)
        visit(lint, graph, &graph->inputs[i], "input", data);
    for (uint32_t i = 0; i < graph->n_outputs; i++)
        visit(lint, graph, &graph->outputs[i], "output", data);
    for (uint32_t i = 0; i < graph->n_value_infos; i++)
        visit(lint, graph, &graph->value_infos[i], "value_info", data);
}

struct place at_declaration(const struct graph *graph, const struct declaration *declaration)
{
    struct place place = at_span(declaration->span, declaration->name);

    place.subject =
        (struct finding_subject){.value = declaration->value, .declaration = declaration};
    return in_graph(graph, place);
}
