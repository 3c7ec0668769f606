#include "rules/common/odd_nodes.h"

#include "base/suggest.h"
#include "rules/common/breaches.h"

static void *find_odd_nodes(struct lint *lint)
{
    struct node_list *odd = NEW(lint->arena, struct node_list);

    for (uint32_t i = 0; lint->model->has_odd_nodes && i < lint->model->n_graphs; i++) {
        const struct graph *graph = lint->model->graphs[i];

        for (uint32_t k = 0; k < graph->n_nodes; k++) {
            const struct node *node = graph->nodes[k];

            if (node_is_odd(node))
                *PUSH(lint->arena, odd->items, odd->count) = node;
        }
    }
    return odd;
}

const struct node_list *odd_nodes(struct lint *lint)
{
    return lint_shared(lint, find_odd_nodes);
}

void each_odd_node(struct lint *lint, void (*check)(struct lint *lint, const struct node *node))
{
    const struct node_list *odd = odd_nodes(lint);

    for (size_t i = 0; i < odd->count; i++)
        check(lint, odd->items[i]);
}

const char *authority_text(struct arena *arena, const struct node *node)
{
    if (node->op->signature && node->op->signature->is_runtime_only)
        return "ONNX Runtime";
    if (op_domain_from_name(node->op->domain->text) == DOMAIN_ONNX)
        return arena_printf(arena, "opset %d", node->op->opset);
    return arena_printf(arena, "%s opset %d", node->op->domain->text, node->op->opset);
}

static bool is_usable(const struct node *node, const struct op_signature *version)
{
    return !version->is_deprecated && node_fits(node, version);
}

const char *fitting_opsets_text(struct arena *arena, const struct node *node)
{
    size_t count;
    const struct op_signature *versions =
        op_versions(node->op->signature->domain, node->op->signature->name, &count);
    size_t end = count;

    while (end && !is_usable(node, &versions[end - 1]))
        end--;
    if (!end)
        return NULL;

    size_t first = end - 1;
    while (first && is_usable(node, &versions[first - 1]))
        first--;
    if (end == count)
        return arena_printf(arena, "opset %d or later", versions[first].since);

    int last = versions[end].since - 1;
    return last == versions[first].since
               ? arena_printf(arena, "opset %d", last)
               : arena_printf(arena, "any opset from %d to %d", versions[first].since, last);
}

const char *formals_text(struct arena *arena, const struct op_formal *formals, size_t count)
{
    struct buffer text = {.arena = arena};

    for (size_t i = 0; i < count; i++)
        buffer_printf(&text, "%s%s%s", i ? ", " : "", formals[i].name,
                      formals[i].presence == FORMAL_VARIADIC ? "..." : "");
    return buffer_text(&text);
}

const char *intended_attribute(const struct node *node, uint32_t index)
{
    struct suggestion nearest = {.word = node->attrs[index].name->text};

    for (size_t i = 0; index < MOST_SPELLINGS && i < node->op->signature->n_attributes; i++)
        suggest_offer(&nearest, op_attributes(node->op->signature)[i].name);
    return nearest.best && !node_attr(node, nearest.best) ? nearest.best : NULL;
}

void allow_for_newer_runtime(struct lint *lint, struct finding *finding, const char *newest)
{
    if (!finding->node->op->signature || !finding->node->op->signature->is_runtime_only ||
        targets_surveyed_runtime(lint, newest))
        return;
    finding->severity = SEVERITY_WARNING;
    finding_note(finding, "a release of ONNX Runtime newer than onnxlint's tables may accept it");
}
