/* Compares what two models make of the same input sizes. */
#include "diff/differ.h"

/* Why the model cannot be run at the sizes; NULL if it can. */
static const struct finding *obstacle(const struct inference *inference)
{
    for (size_t i = 0; i < inference->faults.count; i++) {
        const struct finding *fault = inference->faults.items[i];

        if (fault->fault == FAULT_UNKNOWN_INPUT || fault->fault == FAULT_INPUT_SHAPE_MISMATCH)
            return fault;
    }
    return inference_first_failure(inference);
}

void diff_inferred(struct difference *result, const struct inference *a, const struct inference *b)
{
    struct differ differ = {.arena = a->arena, .result = result};
    const struct finding *in_a = obstacle(a), *in_b = obstacle(b);
    const struct graph *graph = a->model->graph;

    if (in_a && in_b)
        arena_refuse(a->arena, REFUSAL_BAD_REQUEST, "neither model takes these sizes: %s%s%s",
                     in_a->message, in_a->help ? ". " : "", in_a->help ? in_a->help : "");
    if (in_a || in_b) {
        diff_texts(&differ, (struct subject){.section = SECTION_MODEL, .name = "at these sizes"},
                   NULL, in_a ? in_a->message : "works", in_b ? in_b->message : "works");
        return;
    }
    for (uint32_t i = 0; i < graph->n_outputs; i++) {
        const char *name = graph->outputs[i].name->text;
        const struct value *other = model_find_value(b->model, name);

        if (other && other->extra->output)
            diff_texts(&differ, (struct subject){.section = SECTION_OUTPUT, .name = name},
                       "at these sizes", inference_text(a, graph->outputs[i].value),
                       inference_text(b, other));
    }
}
