/*
 * What `check` may take on trust is not enough to rewrite a graph by. Runtimes let axes of one name
 * differ, let an axis be empty (a decoder's first cache), and let a caller override an initializer
 * that is an input.
 */
#include "fix/simplify/simplifier.h"

const struct inference *infer_for_any_feed(const struct inference *plain)
{
    struct model *model = plain->model;
    struct inference_options options = {0};
    struct input_request *inputs = NULL;
    struct dim_request *dims = NULL;
    uint32_t *n_axes = NEW_ARRAY(model->arena, uint32_t, dim_symbol_count(plain->pool));

    for (uint32_t i = 0; i < model->graph->n_inputs; i++) {
        const struct value *value = model->graph->inputs[i].value;
        const struct fact *fact = inference_fact(plain, value);

        if (value && value->initializer && model->ir_version >= 4)
            *PUSH(model->arena, inputs, options.n_inputs) = (struct input_request){
                value->name->text, value->initializer->dims, value->initializer->rank};
        for (int axis = 0; axis < fact->rank; axis++) {
            int symbol = dim_as_symbol(plain->pool, fact->dims[axis]);

            if (symbol >= 0 && n_axes[symbol]++)
                options.unshares = true;
            else if (symbol >= 0)
                *PUSH(model->arena, dims, options.n_dims) = (struct dim_request){
                    dim_symbol_at(plain->pool, (size_t)symbol)->label, 0, INT64_MAX};
        }
    }
    options.inputs = inputs;
    options.dims = dims;
    return inputs || dims ? inference_run(model, &options) : plain;
}
