#include "flow/symbols.h"

#include <strings.h>

bool label_names_batch(const char *label)
{
    /* "batch*beams" and "batch_x_frames" count more than samples. */
    if (strpbrk(label, "*+ ") || strstr(label, "_x_"))
        return false;
    for (const char *at = label; *at; at++)
        if (!strncasecmp(at, "batch", strlen("batch")))
            return !strstr(at, "_dim") ||
                   ends_with(at, "_dim"); /* Not axis n of an input "batch". */
    return !strcasecmp(label, "b") || !strcasecmp(label, "bs") || !strcasecmp(label, "bsz");
}

int symbol_named(const struct inference *inference, const struct name *param)
{
    for (size_t i = input_symbol_count(inference->pool); param->length && i--;)
        if (name_is(param, dim_symbol_at(inference->pool, i)->label))
            return (int)i;
    return -1;
}

const struct declaration *input_with_symbol(const struct inference *inference, size_t symbol,
                                            int *axis)
{
    const struct graph *graph = inference->model->graph;

    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct fact *fact = inference_fact(inference, graph->inputs[i].value);

        for (*axis = 0; *axis < fact->rank; ++*axis)
            if (dim_as_symbol(inference->pool, fact->dims[*axis]) == (int)symbol)
                return &graph->inputs[i];
    }
    return NULL;
}

bool symbol_leads_input(const struct inference *inference, size_t symbol, int least_rank)
{
    const struct graph *graph = inference->model->graph;

    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct fact *fact = inference_fact(inference, graph->inputs[i].value);

        if (fact->rank >= least_rank &&
            dim_as_symbol(inference->pool, fact->dims[0]) == (int)symbol)
            return true;
    }
    return false;
}
