#include "diff/differ.h"

#include <stdlib.h>

enum { MOST_CHANGES = 500000 };

struct change *diff_add(struct differ *differ, struct subject subject, enum change_kind kind,
                        const char *what, const char *before, const char *after)
{
    struct change_list *list = &differ->result->sections[subject.section];

    if (list->count == MOST_CHANGES)
        arena_refuse(differ->arena, REFUSAL_LIMIT,
                     "the models have more differences of one kind than the limit of %s",
                     text_of_count(differ->arena, MOST_CHANGES));

    struct change *change = PUSH_ALONE(differ->arena, list->items, list->count);

    *change = (struct change){.kind = kind,
                              .name = subject.name,
                              .op = subject.op,
                              .graph = subject.graph,
                              .what = what,
                              .before = before,
                              .after = after,
                              .is_of_precision =
                                  subject.is_of_precision && differ->result->is_conversion};
    return change;
}

void diff_texts(struct differ *differ, struct subject subject, const char *what, const char *before,
                const char *after)
{
    enum change_kind kind = CHANGE_CHANGED;

    if (before && after ? same_text(before, after) : before == after)
        return;
    if (!what && (!before || !after))
        kind = after ? CHANGE_ADDED : CHANGE_REMOVED;
    diff_add(differ, subject, kind, what, before, after);
}

void diff_queue(struct differ *differ, const struct graph *a, const struct graph *b)
{
    *PUSH(differ->arena, differ->graphs, differ->n_graphs) = (struct graph_pair){a, b};
}

void keyed_add(struct differ *differ, struct keyed_list *list, const char *key, const char *text,
               const void *item)
{
    size_t position = list->count;

    *PUSH(differ->arena, list->items, list->count) = (struct keyed){key, text, item, position};
}

static int compare_keyed(const void *first, const void *second)
{
    const struct keyed *a = first, *b = second;
    int order = strcmp(a->key, b->key);

    return order ? order : (a->position > b->position) - (a->position < b->position);
}

void keyed_join(struct differ *differ, struct keyed_list a, struct keyed_list b,
                keyed_visitor *visit, void *data)
{
    if (a.count > 1)
        qsort(a.items, a.count, sizeof *a.items, compare_keyed);
    if (b.count > 1)
        qsort(b.items, b.count, sizeof *b.items, compare_keyed);
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        int order = i == a.count ? 1 : j == b.count ? -1 : strcmp(a.items[i].key, b.items[j].key);
        const char *key = order <= 0 ? a.items[i].key : b.items[j].key;

        visit(differ, key, order <= 0 ? &a.items[i++] : NULL, order >= 0 ? &b.items[j++] : NULL,
              data);
    }
}

static void diff_entries(struct differ *differ, const char *key, const struct keyed *a,
                         const struct keyed *b, void *data)
{
    struct subject subject = *(const struct subject *)data;

    subject.name = key;
    diff_texts(differ, subject, NULL, a ? a->text : NULL, b ? b->text : NULL);
}

void diff_keyed(struct differ *differ, struct subject subject, struct keyed_list a,
                struct keyed_list b)
{
    keyed_join(differ, a, b, diff_entries, &subject);
}
