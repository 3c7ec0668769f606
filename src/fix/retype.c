#include "fix/retype.h"

static void *new_params(struct lint *lint)
{
    return arena_copy(lint->arena, &(struct names){.arena = lint->arena}, 1, sizeof(struct names));
}

/* Runtimes take axes of one name to be equal, and equal expressions are. */
static const struct name *name_for_size(struct lint *lint, struct dim size)
{
    int symbol = dim_as_symbol(lint->pool, size);
    const char *text = NULL;

    if (dim_is_known(size) && !dim_depends_on(lint->pool, size, SYMBOL_DATA))
        text = symbol >= 0 ? dim_symbol_at(lint->pool, (size_t)symbol)->label
                           : dim_whole_text(lint->pool, size);
    return names_intern_text(lint_shared(lint, new_params), text ? text : "");
}

static bool number_may_hold(struct dim_pool *pool, int64_t number, struct dim size)
{
    struct dim is_equal = dim_eq(pool, size, dim_const(number));

    if (number < 0 || dim_is_const(is_equal))
        return number >= 0 && dim_is(is_equal, 1);
    return !dim_is_known(size) || dim_depends_on(pool, size, SYMBOL_DATA);
}

/* `declared` is NULL if the declaration has no such axis. */
static struct declared_dim refine_dim(struct lint *lint, const struct declared_dim *declared,
                                      struct dim size, enum refinement refinement)
{
    struct declared_dim result = {.param = name_for_size(lint, DIM_UNKNOWN)};

    if (dim_is_const(size)) {
        result.has_value = true;
        result.value = size.constant;
    } else if (declared &&
               (refinement == REFINE_SIZES ||
                (declared->has_value ? number_may_hold(lint->pool, declared->value, size)
                                     : inputs_is_name(declared->param)))) {
        result = *declared;
    } else {
        result.param = name_for_size(lint, size);
    }
    return result;
}

static void refine_shape(struct lint *lint, struct type *type, const struct fact *fact,
                         enum refinement refinement)
{
    struct declared_dim *dims = NEW_ARRAY(lint->arena, struct declared_dim, fact->rank);

    for (int i = 0; i < fact->rank; i++)
        dims[i] = refine_dim(lint, type->rank == fact->rank ? &type->dims[i] : NULL, fact->dims[i],
                             refinement);
    type->rank = fact->rank;
    type->dims = dims;
}

static const struct fact *without_sizes(struct arena *arena, const struct fact *fact)
{
    struct fact *bare = arena_copy(arena, fact, 1, sizeof *fact);
    struct dim *dims = NEW_ARRAY(arena, struct dim, MAX(fact->rank, 0));

    for (int i = 0; i < fact->rank; i++)
        dims[i] = DIM_UNKNOWN;
    bare->dims = dims;
    return bare;
}

const struct type *type_refined(struct lint *lint, const struct type *declared,
                                const struct fact *fact, enum refinement refinement)
{
    bool is_absent = !declared || !declared->kind;
    bool is_alike = !is_absent && (declared->kind == fact->kind ||
                                   (declared->kind == TYPE_SPARSE && fact->kind == TYPE_TENSOR));

    if (!fact->kind || fact->kind == TYPE_OPAQUE ||
        (!is_absent && !is_alike && refinement != REFINE_ALL))
        return declared;

    struct type *type = NEW(lint->arena, struct type);
    *type = is_alike ? *declared : (struct type){.kind = fact->kind, .rank = -1};
    if (fact->dtype && (!type->dtype_number || refinement == REFINE_ALL))
        type->dtype_number = (int32_t)(type->dtype = fact->dtype);
    if (fact->container) {
        struct fact element = fact_is_contested(fact)
                                  ? fact_type(lint->arena, &fact->container->element)
                                  : fact->container->element;

        type->element = type_refined(lint, type->element, &element, refinement);
    } else if (fact->rank >= 0 && !fact_is_contested(fact)) {
        refine_shape(lint, type, fact, refinement);
    } else if (fact->rank >= 0 && type->rank < 0) { /* An output must have a rank. */
        refine_shape(lint, type, without_sizes(lint->arena, fact), refinement);
    }
    return type;
}

const struct type *type_with_dim(struct arena *arena, const struct type *type, int axis,
                                 struct declared_dim dim)
{
    struct type *copy = arena_copy(arena, type, 1, sizeof *type);
    struct declared_dim *dims = arena_copy(arena, type->dims, (size_t)type->rank, sizeof dim);

    dims[axis] = dim;
    if (!dim.param)
        dims[axis].param = arena_alloc(arena, 1, sizeof(struct name) + 1);
    copy->dims = dims;
    return copy;
}

const struct type *inferred_type(struct fixer *fixer, const struct value *value)
{
    const struct fact *fact = lint_fact(fixer->lint, value);
    const struct type *type = value->extra->info ? value->extra->info->type : NULL;

    if (!fact->is_tainted)
        type = type_refined(fixer->lint, type, fact, REFINE_ALL);
    return type_is_whole(type) ? type : NULL;
}

void retype(struct fixer *fixer, const char *role, const struct declaration *declaration,
            const struct type *type)
{
    const struct type *old = declaration->type;
    const struct type *now = edit_declared_type(fixer->edit, declaration);

    if (!type || (old && !now) || types_are_same(old, type) || types_are_same(now, type))
        return;
    edit_retype(fixer->edit, declaration, type);
    if (now && now->kind)
        fixer_log(fixer, "changed %s '%s' from %s to %s", role, declaration->name->text,
                  type_text(fixer->arena, now), type_text(fixer->arena, type));
    else
        fixer_log(fixer, "declared %s '%s' as %s", role, declaration->name->text,
                  type_text(fixer->arena, type));
}

void refine_list(struct fixer *fixer, const char *role, const struct declaration *list,
                 uint32_t count, enum refinement refinement)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct declaration *entry = &list[i];
        const struct fact *fact = lint_fact(fixer->lint, entry->value);

        if (!fact->is_tainted &&
            !(refinement == REFINE_SIZES && entry->value && entry->value->extra->initializer))
            retype(fixer, role, entry, type_refined(fixer->lint, entry->type, fact, refinement));
    }
}

void refine_declarations(struct fixer *fixer, enum refinement refinement)
{
    for (uint32_t i = 0; i < fixer->model->n_graphs; i++) {
        const struct graph *graph = fixer->model->graphs[i];

        if (graph->function)
            continue;
        refine_list(fixer, "output", graph->outputs, graph->n_outputs, refinement);
        refine_list(fixer, "value_info", graph->value_infos, graph->n_value_infos, refinement);
    }
}
