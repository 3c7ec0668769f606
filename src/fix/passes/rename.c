/* New names for tensors of the main graph. All change at once, so two can trade names. */
#include "fix/fixer.h"

static void rename_values(struct fixer *fixer)
{
    const struct fix_request *request = fixer->request;
    struct model *model = fixer->model;
    bool *is_leaving = NEW_ARRAY(fixer->arena, bool, model->n_values);
    struct names given = {.arena = fixer->arena};

    if (model_has_outside_references(model))
        arena_refuse(
            fixer->arena, REFUSAL_BAD_REQUEST,
            "the model's training steps or quantisation annotations would keep the old names");
    for (size_t i = 0; i < request->n_renames; i++)
        is_leaving[fixer_find_value(fixer, request->renames[i].key)->id] = true;
    for (size_t i = 0; i < request->n_renames; i++) {
        const char *old = request->renames[i].key, *name = request->renames[i].value;
        const struct value *holder = name ? model_find_value(model, name) : NULL;

        if (!name || !*name)
            arena_refuse(fixer->arena, REFUSAL_BAD_REQUEST, "'%s' is given an empty name", old);
        if ((holder && !is_leaving[holder->id]) || !names_add(&given, name, strlen(name)))
            arena_refuse(fixer->arena, REFUSAL_BAD_REQUEST,
                         "'%s' cannot be renamed to '%s', which is taken", old, name);
        edit_rename(fixer->edit, fixer_find_value(fixer, old),
                    names_intern_text(&model->names, name));
        fixer_log(fixer, "renamed '%s' to '%s'", old, name);
    }
    /* An entry for a name that nothing had would now describe the wrong tensor. */
    for (uint32_t i = 0; i < model->graph->n_value_infos; i++) {
        const struct declaration *info = &model->graph->value_infos[i];

        if (!info->value && names_find(&given, info->name->text))
            edit_undeclare(fixer->edit, info);
    }
}

static bool is_wanted(const struct fixer *fixer)
{
    return fixer->request->n_renames;
}

const struct pass pass_rename = {"rename", STAGE_LABEL, is_wanted, rename_values};
