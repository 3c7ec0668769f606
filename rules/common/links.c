#include "rules/common/links.h"

#include "base/suggest.h"
#include "model/unused.h"

enum { MOST_COMPARISONS = 300000 };

static void *start_count(struct lint *lint)
{
    return NEW(lint->arena, size_t);
}

static const struct value *nearest_value(const struct graph *graph, const struct name *name,
                                         const struct node *reader, bool unread, size_t *spent)
{
    struct suggestion nearest = {.word = name->text};
    const struct value *best = NULL;

    for (; graph; graph = graph->owner ? graph->owner->graph : NULL) {
        *spent += graph->n_values;
        for (uint32_t i = 0; i < graph->n_values; i++) {
            const struct value *value = graph->values[i];

            if (value->is_undefined || value_is_unread(value) != unread || value->name == name ||
                (reader && value->producer == reader))
                continue;
            suggest_offer(&nearest, value->name->text);
            if (nearest.best == value->name->text)
                best = value;
        }
    }
    /* Names in use resemble each other by design: layer1.bias is no stand-in for layer2.bias. */
    return best && (unread || nearest.distance <= 1) ? best : NULL;
}

const struct value *intended_value(struct lint *lint, const struct graph *graph,
                                   const struct name *name, const struct node *reader)
{
    size_t *spent = lint_shared(lint, start_count);

    if (*spent > MOST_COMPARISONS)
        return NULL;

    const struct value *value = nearest_value(graph, name, reader, true, spent);
    return value ? value : nearest_value(graph, name, reader, false, spent);
}

void suggest_value(struct finding *finding, const struct value *intended)
{
    finding_tensor(finding, intended->name);
    /* A name in use may be just like one that was lost, as layer1.bias is like layer2.bias. */
    if (value_is_unread(intended))
        finding_remedy(finding, (struct remedy){.kind = REMEDY_USE_VALUE,
                                                .value = intended,
                                                .assumption = "they are two names of one tensor"});
}

struct place in_graph(const struct graph *graph, struct place place)
{
    if (!place.node)
        place.node = graph->owner;
    place.subject.graph = graph;
    return place;
}
