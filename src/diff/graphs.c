/* Compares two graphs, once their nodes and values are paired. */
#include "diff/differ.h"
#include "model/describe.h"

/* Whether the second is the first's counterpart, whatever they are called. */
static bool corresponds(const struct differ *differ, const struct value *a, const struct value *b)
{
    return a && b ? differ->matching->value_in_b[a->id] == b : a == b;
}

static const char *name_or_null(const struct value *value)
{
    return value ? value->name->text : NULL;
}

static struct subject node_subject(const struct node *node)
{
    const struct name *name = node_name_or_output(node);

    return (struct subject){SECTION_NODE, name->text, node->op->type->text, node->graph,
                            node_converts(node)};
}

static struct subject of_precision_if(bool is_so, struct subject subject)
{
    subject.is_of_precision |= is_so;
    return subject;
}

/* One text can mean two things. */
static void diff_meaning(struct differ *differ, const struct node *a, const struct node *b)
{
    static const char *const meanings[] = {"over all axes from `axis` on", "over `axis` alone"};

    if (node_is(a, "Softmax") || node_is(a, "LogSoftmax") || node_is(a, "Hardmax"))
        diff_texts(differ, node_subject(a), "meaning", meanings[a->op->opset >= 13],
                   meanings[b->op->opset >= 13]);
}

static void diff_nodes(struct differ *differ, const struct node *a, const struct node *b)
{
    struct subject subject = node_subject(a);

    diff_texts(differ, subject, "name", node_name(a)->text, node_name(b)->text);
    diff_meaning(differ, a, b);
    diff_texts(differ, subject, "overload", a->op->overload->text, b->op->overload->text);
    for (uint32_t i = 0; i < MAX(a->n_inputs, b->n_inputs); i++)
        if (!corresponds(differ, node_input(a, i), node_input(b, i)))
            diff_add(differ,
                     of_precision_if(
                         differ_by_conversion(differ, node_input(a, i), node_input(b, i)), subject),
                     CHANGE_CHANGED, arena_printf(differ->arena, "input %" PRIu32, i),
                     name_or_null(node_input(a, i)), name_or_null(node_input(b, i)));
    for (uint32_t i = 0; i < MAX(a->n_outputs, b->n_outputs); i++) {
        const struct value *x = node_output(a, i), *y = node_output(b, i);

        if (x && y ? !names_agree(x->name, y->name) : x != y)
            diff_add(differ, of_precision_if(x && y, subject), CHANGE_CHANGED,
                     arena_printf(differ->arena,
                                  x && y ? "name of output %" PRIu32 : "output %" PRIu32, i),
                     name_or_null(x), name_or_null(y));
    }
    diff_attrs(differ, subject, a->attrs, a->n_attrs, b->attrs, b->n_attrs);
}

static void diff_stored(struct differ *differ, const struct value *a, const struct value *b)
{
    const struct value *named = a ? a : b;
    struct subject subject = {SECTION_WEIGHT, named->name->text, NULL, named->graph,
                              !(a && b) && only_serves_conversion(named)};

    if (!(a && b) && diff_quantised(differ, subject, named, !a))
        return;
    if (a && b && value_is_stored(a))
        diff_texts(differ, subject, "name", a->name->text, b->name->text);
    diff_tensors(differ, subject, a ? a->extra->initializer : NULL,
                 b ? b->extra->initializer : NULL);
    diff_sparse_tensors(differ, subject, a ? a->extra->sparse_initializer : NULL,
                        b ? b->extra->sparse_initializer : NULL);
}

struct declarations {
    enum section section;
    const struct graph *graph;
    bool is_ordered;
};

/* Callers feed and fetch the main graph's by name, and bind those of any other by position. */
static struct keyed_list list_declarations(struct differ *differ, const struct declaration *items,
                                           uint32_t count, bool by_position)
{
    struct keyed_list list = {0};

    for (uint32_t i = 0; i < count; i++)
        keyed_add(differ, &list,
                  by_position ? arena_printf(differ->arena, "%10" PRIu32, i) : items[i].name->text,
                  type_text(differ->arena, items[i].type), &items[i]);
    return list;
}

static void diff_declarations(struct differ *differ, const char *key, const struct keyed *first,
                              const struct keyed *second, void *data)
{
    const struct declarations *kind = data;
    const struct declaration *a = first ? first->item : second->item,
                             *b = second ? second->item : a;
    struct subject subject = {kind->section, a->name->text, NULL, kind->graph,
                              kind->section == SECTION_VALUE_INFO};

    (void)key;
    diff_texts(differ, subject, first && second ? "type" : NULL, first ? first->text : NULL,
               second ? second->text : NULL);
    if (!first || !second)
        return;
    diff_texts(differ, subject, "name", a->name->text, b->name->text);
    if (kind->section == SECTION_OUTPUT && !corresponds(differ, a->value, b->value))
        diff_add(differ, of_precision_if(differ_by_conversion(differ, a->value, b->value), subject),
                 CHANGE_CHANGED, "source", a->value ? value_origin(differ->arena, a->value) : NULL,
                 b->value ? value_origin(differ->arena, b->value) : NULL);
    if (kind->is_ordered && first->position != second->position)
        diff_add(differ, subject, CHANGE_CHANGED, "position",
                 arena_printf(differ->arena, "%zu", first->position),
                 arena_printf(differ->arena, "%zu", second->position));
}

static void diff_lists(struct differ *differ, struct declarations kind, const struct declaration *a,
                       uint32_t n_a, const struct declaration *b, uint32_t n_b)
{
    bool is_interface = kind.section != SECTION_VALUE_INFO;
    bool by_position = is_interface && kind.graph != differ->a->graph;

    /* One more or fewer shifts all that follow, which says nothing new. */
    kind.is_ordered = is_interface && n_a == n_b;
    keyed_join(differ, list_declarations(differ, a, n_a, by_position),
               list_declarations(differ, b, n_b, by_position), diff_declarations, &kind);
}

static void diff_interface(struct differ *differ, const struct graph *a, const struct graph *b)
{
    diff_lists(differ, (struct declarations){.section = SECTION_INPUT, .graph = a}, a->inputs,
               a->n_inputs, b->inputs, b->n_inputs);
    diff_lists(differ, (struct declarations){.section = SECTION_OUTPUT, .graph = a}, a->outputs,
               a->n_outputs, b->outputs, b->n_outputs);
    diff_lists(differ, (struct declarations){.section = SECTION_VALUE_INFO, .graph = a},
               a->value_infos, a->n_value_infos, b->value_infos, b->n_value_infos);
}

void diff_graphs(struct differ *differ, const struct graph *a, const struct graph *b)
{
    const struct matching *matching = differ->matching;

    arena_poll(differ->arena);
    match_graphs(differ->matching, a, b);
    diff_interface(differ, a, b);
    for (uint32_t i = 0; i < a->n_values; i++)
        diff_stored(differ, a->values[i], matching->value_in_b[a->values[i]->id]);
    for (uint32_t i = 0; i < b->n_values; i++)
        if (!matching->value_in_a[b->values[i]->id])
            diff_stored(differ, NULL, b->values[i]);
    for (uint32_t i = 0; i < a->n_nodes; i++) {
        const struct node *node = a->nodes[i], *other = matching->node_in_b[node->id];

        if (other)
            diff_nodes(differ, node, other);
        else
            diff_add(differ,
                     of_precision_if(blocked_counterpart(differ, node, false), node_subject(node)),
                     CHANGE_REMOVED, NULL, NULL, NULL);
    }
    for (uint32_t i = 0; i < b->n_nodes; i++)
        if (!matching->node_in_a[b->nodes[i]->id])
            diff_add(differ,
                     of_precision_if(blocked_counterpart(differ, b->nodes[i], true),
                                     node_subject(b->nodes[i])),
                     CHANGE_ADDED, NULL, NULL, NULL);
}
