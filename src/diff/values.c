/* Compares what nodes and graphs store: attributes and tensors. */
#include "diff/differ.h"
#include "format/compare.h"
#include "format/entries.h"
#include "format/payload.h"
#include "model/describe.h"

#include <math.h>

enum { SHOWN_VALUES = 12, FEW_ELEMENTS = 1024 };

/* The elements of a tiny tensor say more than statistics of them. NULL for a larger one. */
static const char *elements_text(struct arena *arena, const struct tensor *tensor)
{
    const int64_t *ints = payload_ints(arena, tensor, SHOWN_VALUES);
    const double *reals = ints ? NULL : payload_reals(arena, tensor, SHOWN_VALUES);
    struct buffer text = {.arena = arena};

    if (!ints && !reals)
        return NULL;
    for (int64_t i = 0; i < tensor->count; i++) {
        buffer_puts(&text, i ? "," : "");
        if (ints)
            buffer_printf(&text, "%" PRId64, ints[i]);
        else
            buffer_puts(&text, text_of_real(arena, reals[i], tensor->dtype != DTYPE_DOUBLE));
    }
    return arena_printf(arena, tensor->rank ? "[%s]" : "%s", buffer_text(&text));
}

static void diff_elements(struct differ *differ, struct subject subject, const struct tensor *a,
                          const struct tensor *b)
{
    struct difference *result = differ->result;

    if (differ->skip_weights && !(payload_is_small(a) && payload_is_small(b))) {
        result->n_skipped++;
        return;
    }
    if ((!a->is_readable || !b->is_readable) && !result->n_unreadable++)
        result->first_unreadable = a->is_readable ? b : a;
    if (!elements_are_comparable(a, b))
        return;

    result->n_compared++;
    if (a->dtype != DTYPE_STRING && a->count > FEW_ELEMENTS) {
        *PUSH(differ->arena, differ->pairs, differ->n_pairs) =
            (struct tensor_pair){a, b, .place = result->sections[SECTION_WEIGHT].count};
        diff_add(differ, subject, CHANGE_CHANGED, "elements", NULL, NULL)->tensor = a;
        return;
    }

    struct element_changes elements = a->dtype == DTYPE_STRING
                                          ? compare_strings(differ->scratch, a, b)
                                          : compare_numbers(differ->scratch, a, b);
    if (!elements.changed)
        return;

    struct change *change =
        diff_add(differ, subject, CHANGE_CHANGED, "elements", elements_text(differ->arena, a),
                 elements_text(differ->arena, b));
    change->tensor = a;
    change->elements = elements;
}

void diff_large_tensors(struct differ *differ, int threads)
{
    struct change_list *list = &differ->result->sections[SECTION_WEIGHT];
    size_t n_kept = 0, next = 0;

    compare_pairs(differ->arena, threads, differ->pairs, differ->n_pairs);
    for (size_t i = 0; i < list->count; i++) {
        bool is_pair = next < differ->n_pairs && differ->pairs[next].place == i;

        if (is_pair)
            list->items[i].elements = differ->pairs[next++].changes;
        if (!is_pair || list->items[i].elements.changed)
            list->items[n_kept++] = list->items[i];
    }
    list->count = n_kept;
}

void diff_tensors(struct differ *differ, struct subject subject, const struct tensor *a,
                  const struct tensor *b)
{
    if (!a && !b)
        return;

    struct subject typed = subject;
    typed.is_of_precision |= a && b && tensors_have_one_shape(a, b);
    if (!a || !b || a->dtype != b->dtype || !tensors_have_one_shape(a, b))
        diff_texts(differ, typed, a && b ? "type" : NULL,
                   a ? tensor_type_text(differ->arena, a) : NULL,
                   b ? tensor_type_text(differ->arena, b) : NULL);
    if (a && b)
        diff_elements(differ, subject, a, b);
}

static const char *sparse_text(struct arena *arena, const struct sparse_tensor *sparse)
{
    if (!sparse)
        return NULL;
    return arena_printf(arena, "sparse%s", text_of_ints(arena, sparse->dims, (size_t)sparse->rank));
}

void diff_sparse_tensors(struct differ *differ, struct subject subject,
                         const struct sparse_tensor *a, const struct sparse_tensor *b)
{
    diff_texts(differ, subject, a && b ? "type" : NULL, sparse_text(differ->arena, a),
               sparse_text(differ->arena, b));
    if (!a || !b)
        return;
    diff_tensors(differ, subject, a->values, b->values);
    subject.name = arena_printf(differ->arena, "%s (indices)", subject.name);
    diff_tensors(differ, subject, a->indices, b->indices);
}

static const char *entry_text(struct arena *arena, const struct attr *attr, uint32_t i)
{
    switch (attr->type) {
    case ATTR_INT:
    case ATTR_INTS:
        return arena_printf(arena, "%" PRId64, attr->ints[i]);
    case ATTR_FLOAT:
    case ATTR_FLOATS:
        return text_of_real(arena, attr->floats[i], true);
    case ATTR_STRING:
    case ATTR_STRINGS:
        return arena_printf(arena, "\"%s\"", attr->strings[i]->text);
    case ATTR_TYPE:
    case ATTR_TYPES:
        return type_text(arena, attr->types[i]);
    default:
        return attr_type_name(attr->type);
    }
}

/* A long list is shown from entry `from` on. */
static const char *attr_text(struct differ *differ, const struct model *model,
                             const struct attr *attr, uint32_t from)
{
    struct arena *arena = differ->arena;
    struct buffer text = {.arena = arena};

    if (!attr)
        return NULL;
    if (attr->reference)
        return arena_printf(arena, "@%s", attr->reference->text);
    if (!attr_type_is_list(attr->type))
        return attr->count ? entry_text(arena, attr, 0) : "no value";
    if (from < SHOWN_VALUES)
        from = 0;
    if (from)
        buffer_printf(&text, "(%" PRIu32 " entries)...,", from);

    struct entries_reader reader = entries_open(differ->scratch, model, attr);
    while (reader.done < from)
        entries_next(&reader, MIN(from - reader.done, ENTRIES_AT_ONCE));

    struct attr shown = entries_next(&reader, SHOWN_VALUES);
    for (uint32_t i = 0; i < shown.count; i++)
        buffer_printf(&text, "%s%s", i ? "," : "", entry_text(arena, &shown, i));
    return arena_printf(arena, "[%s%s]", buffer_text(&text),
                        attr->count > reader.done ? ",..." : "");
}

/* Tensors and graphs make changes of their own, and count as the same here. */
static bool compare_entry(struct differ *differ, struct subject stored, const struct attr *a,
                          const struct attr *b, uint32_t i)
{
    switch (a->type) {
    case ATTR_INT:
    case ATTR_INTS:
        return a->ints[i] == b->ints[i];
    case ATTR_FLOAT:
    case ATTR_FLOATS:
        return a->floats[i] == b->floats[i] || (isnan(a->floats[i]) && isnan(b->floats[i]));
    case ATTR_STRING:
    case ATTR_STRINGS:
        return names_agree(a->strings[i], b->strings[i]);
    case ATTR_TENSOR:
    case ATTR_TENSORS:
        diff_tensors(differ, stored, a->tensors[i], b->tensors[i]);
        return true;
    case ATTR_SPARSE_TENSOR:
    case ATTR_SPARSE_TENSORS:
        diff_sparse_tensors(differ, stored, a->sparse_tensors[i], b->sparse_tensors[i]);
        return true;
    case ATTR_GRAPH:
    case ATTR_GRAPHS:
        diff_queue(differ, a->graphs[i], b->graphs[i]);
        return true;
    default:
        return same_text(entry_text(differ->arena, a, i), entry_text(differ->arena, b, i));
    }
}

/* How many entries agree, from the first on. */
static uint32_t compare_entries(struct differ *differ, struct subject stored, const struct attr *a,
                                const struct attr *b)
{
    struct entries_reader first = entries_open(differ->scratch, differ->a, a);
    struct entries_reader second = entries_open(differ->scratch, differ->b, b);
    uint32_t same = 0;

    while (same < MIN(a->count, b->count)) {
        struct attr x = entries_next(&first, ENTRIES_AT_ONCE),
                    y = entries_next(&second, ENTRIES_AT_ONCE);

        for (uint32_t i = 0; i < MIN(x.count, y.count); i++, same++)
            if (!compare_entry(differ, stored, &x, &y, i))
                return same;
    }
    return same;
}

static bool have_one_reference(const struct attr *a, const struct attr *b)
{
    return a->reference && b->reference ? names_agree(a->reference, b->reference)
                                        : a->reference == b->reference;
}

static void diff_attr(struct differ *differ, const char *name, const struct keyed *first,
                      const struct keyed *second, void *data)
{
    const struct attr *a = first ? first->item : NULL, *b = second ? second->item : NULL;
    struct subject owner = *(const struct subject *)data, stored = owner;
    struct arena *arena = differ->arena;

    stored.section = SECTION_WEIGHT;
    if (!same_text(name, "value"))
        stored.name = arena_printf(arena, "%s.%s", owner.name, name);

    bool are_alike = a && b && a->type == b->type && have_one_reference(a, b);
    uint32_t same = are_alike ? compare_entries(differ, stored, a, b) : 0;
    if (!are_alike || same < MAX(a->count, b->count))
        diff_add(differ, owner, CHANGE_CHANGED, arena_printf(arena, "attribute %s", name),
                 attr_text(differ, differ->a, a, same), attr_text(differ, differ->b, b, same));
    arena_reset(differ->scratch);
}

static struct keyed_list list_attrs(struct differ *differ, const struct attr *attrs, uint32_t count)
{
    struct keyed_list list = {0};

    for (uint32_t i = 0; i < count; i++)
        keyed_add(differ, &list, attrs[i].name->text, NULL, &attrs[i]);
    return list;
}

void diff_attrs(struct differ *differ, struct subject owner, const struct attr *a, uint32_t n_a,
                const struct attr *b, uint32_t n_b)
{
    keyed_join(differ, list_attrs(differ, a, n_a), list_attrs(differ, b, n_b), diff_attr, &owner);
}
