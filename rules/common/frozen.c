#include "rules/common/frozen.h"

#include "fix/dynamic/thaw.h"

static void describe_entry(struct lint *lint, struct finding *finding, const struct frozen *frozen,
                           const char *size)
{
    const struct inference *plain = lint_flow(lint)->inference;
    const struct value *list = node_input(frozen->node, frozen->slot);
    const struct op_signature *signature = frozen->node->op->signature;
    const struct op_formal *formal = signature ? op_input(signature, frozen->slot) : NULL;
    const char *role = formal ? arena_printf(lint->arena, "`%s`", formal->name)
                              : arena_printf(lint->arena, "input %" PRIu32, frozen->slot);
    int index = frozen->index;
    const struct value *source = entry_source(plain, list, &index);
    size_t count;
    const struct dim *entries = fact_elements(inference_fact(plain, list), &count);

    finding_tensor(finding, source->name);
    finding_tensor(finding, list->name);
    finding_note(finding, "entry %d of its %s%s%s is %" PRId64 ", in the place of %s",
                 frozen->index, role, entries ? " " : "",
                 entries ? dims_text(plain->pool, entries, (int)count) : "",
                 frozen->traced + frozen->first, size);
    finding_note(finding, "the size is fixed by '%s': %s", source->name->text,
                 value_origin(lint->arena, source));
}

void describe_frozen(struct lint *lint, struct finding *finding, const struct frozen *frozen)
{
    const struct flow *flow = lint_flow(lint);
    const char *size = dim_text(flow->thaw->inference->pool, frozen->size);
    const struct value *holder = frozen->holder;

    if (frozen->kind == FROZEN_ENTRY) {
        describe_entry(lint, finding, frozen, size);
    } else if (frozen->kind == FROZEN_WINDOW) {
        finding_note(finding,
                     "its window of %" PRId64
                     " covered all of axis %d when it was traced; that axis is %s",
                     frozen->traced, frozen->index, size);
    } else {
        finding_tensor(finding, holder->name);
        finding_note(finding, "the size is fixed by '%s': %s, %s", holder->name->text,
                     inference_text(flow->inference, holder), value_origin(lint->arena, holder));
        if (frozen->kind != FROZEN_SHAPE)
            finding_note(finding, "its axis %d is %" PRId64 ", in the place of %s",
                         frozen_is_mendable(frozen) ? frozen->index : (int)frozen->first,
                         frozen->traced, size);
    }
    if (frozen->met_at && frozen->met_at != frozen->node)
        finding_note(finding, "the two meet at %s", node_label(lint->arena, frozen->met_at));
}

void describe_others(struct lint *lint, struct finding *finding, size_t symbol)
{
    const struct thaw *thaw = lint_flow(lint)->thaw;
    const struct node *first = NULL, *last = NULL;
    size_t count = 0;

    for (size_t i = 0; thaw && i < thaw->count; i++) {
        const struct node *node = thaw->items[i].node;

        if (node == finding->node || node == last ||
            (thaw->items[i].kind == FROZEN_TENSOR && !value_tensor(thaw->items[i].holder)) ||
            !dim_mentions(thaw->inference->pool, thaw->items[i].size, symbol))
            continue;
        first = first ? first : node;
        last = node;
        count++;
    }
    if (count)
        finding_note(finding, "it is also fixed at %s%s", node_label(lint->arena, first),
                     count > 1 ? arena_printf(lint->arena, " and %zu more", count - 1) : "");

    const struct frozen *own = thaw ? thaw_item(thaw, thaw->first_at[finding->node->id]) : NULL;
    struct obstacle obstacle =
        own && frozen_is_mendable(own) ? lint_thaw_obstacle(lint) : (struct obstacle){0};
    if (obstacle.node)
        finding_note(finding, "`fix` cannot replace it, because of %s: %s",
                     node_label(lint->arena, obstacle.node), obstacle.reason);
}
