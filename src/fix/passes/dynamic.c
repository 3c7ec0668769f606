/* The names in --input-shape make those axes dynamic, through the whole graph. */
#include "fix/dynamic/thaw.h"
#include "fix/retype.h"
#include "flow/samples.h"

extern const struct pass pass_inline;

static bool is_wanted(const struct fixer *fixer)
{
    return fixer->request->n_named_axes;
}

/* Gives, for each axis of the request, the size that it was fixed at, or 0. */
static const int64_t *name_axes(struct fixer *fixer)
{
    const struct fix_request *request = fixer->request;
    int64_t *traced = NEW_ARRAY(fixer->store->arena, int64_t, request->n_named_axes);

    for (size_t i = 0; i < request->n_named_axes; i++) {
        const struct named_axis *axis = &request->named_axes[i];
        const struct value *value = model_find_value(fixer->model, axis->input);

        if (!axis->name || !value || !value->extra->input)
            continue;

        const struct type *type = edit_declared_type(fixer->edit, value->extra->input);
        const struct declared_dim *old = &value->extra->input->type->dims[axis->axis];
        struct declared_dim named = {.param = names_intern_text(&fixer->model->names, axis->name)};
        traced[i] = declared_is_fixed(old) ? old->value : 0;
        edit_retype(fixer->edit, value->extra->input,
                    type_with_dim(fixer->arena, type, axis->axis, named));
        fixer_log(fixer, "named axis %d of input '%s' %s", axis->axis, axis->input, axis->name);
    }
    return traced;
}

/* Makes the edits, unless there is an obstacle or they need an --unsafe that was not given. */
static struct obstacle try_thaw(struct fixer *fixer, const int64_t *traced, enum thaw_mode mode)
{
    const struct inference *plain = fixer->lint->inference;
    struct example example = example_new(plain);
    bool *opened = NEW_ARRAY(fixer->arena, bool, example.count);
    for (size_t i = 0; i < fixer->request->n_named_axes; i++) {
        const char *name = fixer->request->named_axes[i].name;
        int symbol =
            traced[i] ? symbol_named(plain, names_intern_text(&fixer->model->names, name)) : -1;

        if (symbol < 0)
            continue;
        opened[symbol] = true;
        if (!example_learn(&example, plain->pool, dim_symbol_at(plain->pool, (size_t)symbol)->dim,
                           traced[i]))
            arena_refuse(fixer->arena, REFUSAL_BAD_REQUEST,
                         "'%s' is given for axes of different sizes, %" PRId64 " and %" PRId64
                         "; give each a name of its own",
                         name, example.values[symbol], traced[i]);
    }

    const struct thaw *thaw = thaw_run(plain, example, mode);
    struct obstacle obstacle = thaw_edit_obstacle(thaw, opened);
    if (!obstacle.reason && (mode == THAW_STATIC || fixer->request->is_unsafe))
        thaw_edit(fixer, thaw);
    return obstacle;
}

static void make_dynamic(struct fixer *fixer)
{
    const int64_t *traced = name_axes(fixer);

    fixer_commit(fixer);

    struct obstacle obstacle = try_thaw(fixer, traced, THAW_STATIC);
    /* The calls of a function share its nodes, and may each need another size. */
    if (obstacle.reason && fixer->model->n_functions) {
        if (!fixer_run(fixer, &pass_inline))
            return;
        obstacle = try_thaw(fixer, traced, THAW_STATIC);
    }
    if (!obstacle.reason)
        return;

    struct obstacle despite_cuts = try_thaw(fixer, traced, THAW_CUTTING);
    if (fixer->request->is_unsafe)
        obstacle = despite_cuts;
    if (!obstacle.reason)
        return;
    finding_help(fixer_refuse(fixer, obstacle.node ? at_node(obstacle.node) : AT_MODEL,
                              "the axes cannot be made dynamic%s: %s", obstacle.node ? " here" : "",
                              obstacle.reason),
                 "Name fewer axes, or export again with these axes dynamic.%s",
                 despite_cuts.reason ? ""
                                     : " With --unsafe, stored tables are cut to the length, which "
                                       "can then be at most what it is now.");
}

const struct pass pass_dynamic = {"input-shape", STAGE_DYNAMIC, is_wanted, make_dynamic};
