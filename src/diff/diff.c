/* Compares what lies around the graphs: the header, imports, metadata and functions. */
#include "diff/differ.h"
#include "model/describe.h"

static const char *number_text(struct differ *differ, int64_t number)
{
    return arena_printf(differ->arena, "%" PRId64, number);
}

static struct keyed_list list_header(struct differ *differ, const struct model *model)
{
    struct keyed_list list = {0};

    keyed_add(differ, &list, "ir_version", number_text(differ, model->ir_version), NULL);
    keyed_add(differ, &list, "model_version", number_text(differ, model->model_version), NULL);
    keyed_add(differ, &list, "producer_name", model->producer_name->text, NULL);
    keyed_add(differ, &list, "producer_version", model->producer_version->text, NULL);
    keyed_add(differ, &list, "domain", model->domain->text, NULL);
    keyed_add(differ, &list, "graph name", model->graph->name->text, NULL);
    return list;
}

static struct keyed_list list_opsets(struct differ *differ, const struct opset_import *opsets,
                                     uint32_t count)
{
    struct keyed_list list = {0};

    for (uint32_t i = 0; i < count; i++)
        keyed_add(differ, &list, opsets[i].domain->length ? opsets[i].domain->text : "ai.onnx",
                  number_text(differ, opsets[i].version), NULL);
    return list;
}

static struct keyed_list list_metadata(struct differ *differ, const struct model *model)
{
    struct keyed_list list = {0};

    for (uint32_t i = 0; i < model->n_metadata; i++)
        keyed_add(differ, &list, model->metadata[i].key->text, model->metadata[i].value->text,
                  NULL);
    return list;
}

static struct keyed_list list_operators(struct differ *differ, const struct model *model)
{
    struct keyed_list list = {0};

    for (uint32_t i = 0; i < model->n_op_types; i++) {
        int64_t count = 0;

        for (const struct node *node = model->first_of_op[i]; node; node = node->next_of_op)
            count++;
        keyed_add(differ, &list, model->op_types[i]->text, number_text(differ, count), NULL);
    }
    return list;
}

static struct keyed_list list_functions(struct differ *differ, const struct model *model)
{
    struct keyed_list list = {0};

    for (uint32_t i = 0; i < model->n_functions; i++) {
        const struct function *function = model->functions[i];
        uint32_t n_nodes = function->body->n_nodes;

        keyed_add(differ, &list, graph_path(differ->arena, function->body),
                  arena_printf(differ->arena, "%" PRIu32 " node%s", n_nodes, plural(n_nodes)),
                  function);
    }
    return list;
}

static void diff_functions(struct differ *differ, const char *key, const struct keyed *first,
                           const struct keyed *second, void *unused)
{
    struct subject subject = {.section = SECTION_FUNCTION, .name = key};

    (void)unused;
    if (!first || !second) {
        diff_texts(differ, subject, NULL, first ? first->text : NULL, second ? second->text : NULL);
        return;
    }

    const struct function *a = first->item, *b = second->item;
    diff_attrs(differ, subject, a->attrs, a->n_attrs, b->attrs, b->n_attrs);
    diff_keyed(differ, (struct subject){.section = SECTION_OPSET, .graph = a->body},
               list_opsets(differ, a->opsets, a->n_opsets),
               list_opsets(differ, b->opsets, b->n_opsets));
    diff_queue(differ, a->body, b->body);
}

struct difference *diff_models(struct model *a, struct model *b, bool skip_weights, int threads)
{
    struct differ differ = {
        .arena = a->arena,
        .scratch = arena_scratch(a->arena),
        .a = a,
        .b = b,
        .skip_weights = skip_weights,
        .matching = matching_new(a->arena, a, b),
        .result = NEW(a->arena, struct difference),
    };

    differ.result->is_conversion = is_conversion(a, b);
    diff_keyed(&differ, (struct subject){.section = SECTION_MODEL}, list_header(&differ, a),
               list_header(&differ, b));
    diff_keyed(&differ, (struct subject){.section = SECTION_OPSET},
               list_opsets(&differ, a->opsets, a->n_opsets),
               list_opsets(&differ, b->opsets, b->n_opsets));
    diff_keyed(&differ, (struct subject){.section = SECTION_METADATA}, list_metadata(&differ, a),
               list_metadata(&differ, b));
    diff_keyed(&differ, (struct subject){.section = SECTION_OPERATOR}, list_operators(&differ, a),
               list_operators(&differ, b));
    diff_queue(&differ, a->graph, b->graph);
    keyed_join(&differ, list_functions(&differ, a), list_functions(&differ, b), diff_functions,
               NULL);
    for (size_t i = 0; i < differ.n_graphs; i++)
        diff_graphs(&differ, differ.graphs[i].a, differ.graphs[i].b);
    diff_large_tensors(&differ, threads);
    return differ.result;
}
