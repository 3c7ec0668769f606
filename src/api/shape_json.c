#include "api/shape_json.h"

void json_add_dim(cJSON *parent, const char *key, struct dim_printer *printer, struct dim dim)
{
    if (dim_is_const(dim))
        json_add_int(parent, key, dim.constant);
    else if (dim_is_known(dim))
        json_add_text(parent, key, dim_print(printer, dim));
    else
        json_add_null(parent, key);
}

cJSON *json_add_shape(cJSON *object, int rank)
{
    if (rank >= 0)
        return json_add_array(object, "shape");
    json_add_null(object, "shape");
    return NULL;
}

static void add_fact(cJSON *object, struct dim_printer *printer, const struct fact *fact)
{
    static const char *const kinds[TYPE_OPAQUE + 1] = {
        [TYPE_SEQUENCE] = "sequence",    [TYPE_MAP] = "map",       [TYPE_OPTIONAL] = "optional",
        [TYPE_SPARSE] = "sparse_tensor", [TYPE_OPAQUE] = "opaque",
    };

    if (fact->dtype && fact->kind != TYPE_MAP)
        json_add_text(object, "dtype", dtype_name(fact->dtype));
    else
        json_add_null(object, "dtype");

    cJSON *shape = json_add_shape(object, fact->rank);
    for (int i = 0; i < fact->rank; i++)
        json_add_dim(shape, NULL, printer, dim_printer_shorten(printer, fact->dims[i]));

    json_add_text(object, "kind", kinds[fact->kind]);
    if (fact->kind == TYPE_MAP && fact->dtype)
        json_add_text(object, "key", dtype_name(fact->dtype));
    if (fact->kind == TYPE_SEQUENCE)
        json_add_dim(object, "length", printer, fact->container->length);
    if (fact->container)
        add_fact(json_add_object(object, "element"), printer, &fact->container->element);
}

cJSON *json_add_value(cJSON *array, struct dim_printer *printer, const struct inference *inference,
                      const struct value *value)
{
    cJSON *object = json_add_object(array, NULL);

    json_add_text(object, "name", value->name->text);
    add_fact(object, printer, inference_fact(inference, value));
    return object;
}

void json_add_inputs_with(cJSON *object, struct dim_printer *printer,
                          const struct inference *inference, input_describer *describe, void *data)
{
    const struct graph *graph = inference->model->graph;
    cJSON *inputs = json_add_array(object, "inputs");

    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        if (!input_must_be_fed(&graph->inputs[i]))
            continue;

        cJSON *input = json_add_value(inputs, printer, inference, graph->inputs[i].value);
        if (describe)
            describe(input, graph->inputs[i].value, data);
    }
}

void json_add_inputs(cJSON *object, struct dim_printer *printer, const struct inference *inference)
{
    json_add_inputs_with(object, printer, inference, NULL, NULL);
}

static void fill_symbol(cJSON *object, struct dim_printer *printer, const struct dim_symbol *symbol)
{
    json_add_text(object, "name", symbol->name);
    if (symbol->kind == SYMBOL_INPUT) {
        if (!same_text(symbol->label, symbol->name))
            json_add_text(object, "label", symbol->label);
        return;
    }
    json_add_bool(object, "data_dependent", true);
    if (dim_is_known(symbol->lowest))
        json_add_dim(object, "lowest", printer, symbol->lowest);
    if (dim_is_known(symbol->highest))
        json_add_dim(object, "highest", printer, symbol->highest);
}

void json_fill_symbols(cJSON *array, struct dim_printer *printer, const struct inference *inference)
{
    size_t n_symbols = dim_symbol_count(inference->pool), n_abbreviations;

    /* A symbol's bounds may bring earlier symbols into use, so those are settled from the last. */
    for (size_t i = n_symbols; i-- > 0;) {
        const struct dim_symbol *symbol = dim_symbol_at(inference->pool, i);

        if (symbol->kind == SYMBOL_DATA && dim_printer_used(printer, i)) {
            dim_print(printer, symbol->lowest);
            dim_print(printer, symbol->highest);
        }
    }
    for (size_t i = 0; i < n_symbols; i++) {
        const struct dim_symbol *symbol = dim_symbol_at(inference->pool, i);

        if (symbol->kind == SYMBOL_INPUT || dim_printer_used(printer, i))
            fill_symbol(json_add_object(array, NULL), printer, symbol);
    }

    const struct dim_abbreviation *abbreviations =
        dim_printer_abbreviations(printer, &n_abbreviations);
    for (size_t i = 0; i < n_abbreviations; i++) {
        cJSON *object = json_add_object(array, NULL);

        json_add_text(object, "name", abbreviations[i].name);
        json_add_text(object, "expr", abbreviations[i].text);
        json_add_text(object, "formula", abbreviations[i].formula);
        if (abbreviations[i].is_step)
            json_add_bool(object, "step", true);
    }
}
