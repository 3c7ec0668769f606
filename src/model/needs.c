#include "model/needs.h"

struct search {
    struct arena *arena;
    struct ir_need need;
};

static void note_feature(struct search *search, int version, const char *feature,
                         struct place place)
{
    if (version > search->need.version)
        search->need = (struct ir_need){version, feature, place};
}

static void note_dtype(struct search *search, enum dtype dtype, struct place place)
{
    int version = dtype_table[dtype].since_ir;

    if (version > search->need.version)
        note_feature(search, version,
                     arena_printf(search->arena, "element type %s", dtype_name(dtype)), place);
}

static void note_declarations(struct search *search, const struct declaration *declarations,
                              uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        struct place place = {.tensor = declarations[i].name, .span = declarations[i].span};

        for (const struct type *type = declarations[i].type; type; type = type->element) {
            note_dtype(search, type->dtype, place);
            if (type->kind == TYPE_OPTIONAL)
                note_feature(search, 8, "the optional type", place);
            if (type->kind == TYPE_SPARSE)
                note_feature(search, 8, "the sparse tensor type", place);
        }
    }
}

static void note_function(struct search *search, const struct function *function)
{
    struct place place = at_span(function->span, NULL);

    note_feature(search, 8, "model-local functions", place);
    if (function->overload->length)
        note_feature(search, 10, "function overloads", place);
    for (uint32_t i = 0; i < function->n_attrs; i++)
        if (function->attrs[i].type != ATTR_NONE)
            note_feature(search, 9, "default values of function attributes", place);
}

struct ir_need model_ir_need(const struct model *model)
{
    struct search search = {.arena = model->arena, .need = {.version = 1, .feature = ""}};

    for (uint32_t i = 0; i < model->n_tensors; i++)
        if (dtype_table[model->tensors[i]->dtype].since_ir > search.need.version)
            note_dtype(&search, model->tensors[i]->dtype, at_tensor(model->tensors[i]));
    for (uint32_t i = 0; i < model->n_functions; i++)
        note_function(&search, model->functions[i]);
    for (uint32_t i = 0; i < model->n_graphs; i++) {
        const struct graph *graph = model->graphs[i];

        note_declarations(&search, graph->inputs, graph->n_inputs);
        note_declarations(&search, graph->outputs, graph->n_outputs);
        note_declarations(&search, graph->value_infos, graph->n_value_infos);
        if (graph->n_sparse_initializers)
            note_feature(&search, 6, "sparse initializers",
                         at_span(graph->sparse_initializers[0]->span, NULL));
    }
    return search.need;
}
