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
    if (fact->container)
        type->element = type_refined(lint, type->element, &fact->container->element, refinement);
    else if (fact->rank >= 0)
        refine_shape(lint, type, fact, refinement);
    return type;
}

static bool same_dim(const struct declared_dim *a, const struct declared_dim *b)
{
    return a->has_value == b->has_value &&
           (a->has_value ? a->value == b->value : same_text(a->param->text, b->param->text));
}

static bool same_type(const struct type *a, const struct type *b)
{
    if (a == b || !a || !b)
        return a == b;
    if (a->kind != b->kind || a->dtype_number != b->dtype_number || a->rank != b->rank)
        return false;
    for (int i = 0; i < a->rank; i++)
        if (!same_dim(&a->dims[i], &b->dims[i]))
            return false;
    return same_type(a->element, b->element);
}

/* False if the field is absent, or comes in parts to be merged. */
static bool find_child(struct fixer *fixer, struct span parent, uint32_t number, struct span *child)
{
    struct wire wire;
    bool is_found = wire_find_message(wire_over(fixer->model->window, parent), number, &wire);

    *child = wire_span(wire);
    return is_found && !wire.n_rest;
}

static void rewrite_shape(struct fixer *fixer, struct span kind, const struct type *old,
                          const struct type *type)
{
    struct span shape;

    if (old->rank != type->rank || !find_child(fixer, kind, KIND_SHAPE, &shape)) {
        splice_clear(fixer->splice, kind, KIND_SHAPE);
        encode_shape(splice_back(fixer->splice, kind), type);
        return;
    }

    struct wire wire = wire_over(fixer->model->window, shape);
    int axis = 0;
    for (struct wire_field field; axis < type->rank && wire_next(&wire, &field);) {
        if (field.tag != BYTES_TAG(SHAPE_DIM))
            continue;
        if (!same_dim(&old->dims[axis], &type->dims[axis])) {
            splice_clear(fixer->splice, field.body, DIMENSION_VALUE);
            splice_clear(fixer->splice, field.body, DIMENSION_PARAM);
            encode_dimension(splice_front(fixer->splice, field.body), &type->dims[axis]);
        }
        axis++;
    }
}

/* The TypeProto in field `number` of `holder`. */
static void rewrite_type(struct fixer *fixer, struct span holder, uint32_t number,
                         const struct type *old, const struct type *type)
{
    struct span message, kind;

    if (!old || old->kind != type->kind || !find_child(fixer, holder, number, &message) ||
        !find_child(fixer, message, field_of_kind(type->kind), &kind)) {
        splice_clear(fixer->splice, holder, number);
        encode_type(splice_back(fixer->splice, holder), number, type);
        return;
    }
    if (old->dtype_number != type->dtype_number) {
        splice_clear(fixer->splice, kind, KIND_ELEM_TYPE);
        encode_int(splice_front(fixer->splice, kind), KIND_ELEM_TYPE, type->dtype_number);
    }
    if (type->element)
        rewrite_type(fixer, kind, type->kind == TYPE_MAP ? KIND_MAP_VALUE : KIND_ELEM_TYPE,
                     old->element, type->element);
    else if ((type->kind == TYPE_TENSOR || type->kind == TYPE_SPARSE) && type->rank >= 0)
        rewrite_shape(fixer, kind, old, type);
}

void retype(struct fixer *fixer, const char *role, const struct declaration *declaration,
            const struct type *type)
{
    const struct type *old = declaration->type;

    if (!type || same_type(old, type) || !fixer_claim(fixer, declaration->span))
        return;
    rewrite_type(fixer, declaration->span, VALUE_INFO_TYPE, old, type);
    if (old && old->kind)
        fixer_log(fixer, "changed %s '%s' from %s to %s", role, declaration->name->text,
                  type_text(fixer->arena, old), type_text(fixer->arena, type));
    else
        fixer_log(fixer, "declared %s '%s' as %s", role, declaration->name->text,
                  type_text(fixer->arena, type));
}
