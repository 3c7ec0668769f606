#include "ranges/stated.h"

#include "base/suggest.h"
#include "ranges/fingerprint.h"

static void check_input(const struct model *model, const char *name)
{
    const struct value *value = model_find_value(model, name);
    struct suggestion nearest = {.word = name};

    if (value && value->extra->input && !value_is_stored(value))
        return;
    for (uint32_t i = 0; i < model->graph->n_inputs; i++)
        if (model->graph->inputs[i].value != value)
            suggest_offer(&nearest, model->graph->inputs[i].name->text);
    arena_refuse(model->arena, REFUSAL_BAD_REQUEST,
                 "a range is given for '%s', but the model takes no such input%s", name,
                 suggestion_text(model->arena, &nearest));
}

void stated_check(const struct stated *stated, const struct model *model)
{
    for (size_t i = 0; i < stated->n_inputs; i++)
        check_input(model, stated->inputs[i].name);
    if (!stated->fingerprint)
        return;

    const char *own = model_fingerprint(model);
    if (!same_text(own, stated->fingerprint))
        arena_refuse(model->arena, REFUSAL_BAD_REQUEST,
                     "the ranges were observed on another model: their fingerprint is %s, and this "
                     "model's is %s; observe this one",
                     stated->fingerprint, own);
}
