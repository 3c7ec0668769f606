#include "shapes/fact.h"

#include "base/buffer.h"

const struct fact fact_unknown = {.rank = -1};

struct fact fact_of_container(struct arena *arena, enum type_kind kind, const struct fact *element,
                              struct dim length, const struct fact *items)
{
    struct container *container = NEW(arena, struct container);

    *container = (struct container){.element = *element, .length = length, .items = items};
    return (struct fact){.kind = kind, .rank = -1, .container = container};
}

struct fact fact_of_type(struct arena *arena, const struct type *type)
{
    if (!type)
        return FACT_UNKNOWN;

    struct fact fact = {.kind = type->kind, .rank = -1};
    if (type->kind == TYPE_SEQUENCE || type->kind == TYPE_OPTIONAL || type->kind == TYPE_MAP) {
        struct fact element = fact_of_type(arena, type->element);

        fact = fact_of_container(arena, type->kind, &element, DIM_UNKNOWN, NULL);
    } else if (type->kind == TYPE_TENSOR && type->rank >= 0) {
        struct dim *dims = NEW_ARRAY(arena, struct dim, type->rank);

        for (int i = 0; i < type->rank; i++)
            if (declared_is_fixed(&type->dims[i]))
                dims[i] = dim_const(type->dims[i].value);
        fact.dims = dims;
        fact.rank = type->rank;
    }
    fact.dtype = type->dtype;
    return fact;
}

struct fact fact_type(struct arena *arena, const struct fact *fact)
{
    if (!fact->container)
        return (struct fact){.kind = fact->kind, .dtype = fact->dtype, .rank = -1};

    struct fact element = fact_type(arena, &fact->container->element);
    struct fact type = fact_of_container(arena, fact->kind, &element, DIM_UNKNOWN, NULL);
    type.dtype = fact->dtype;
    return type;
}

bool fact_shapes_are_same(const struct fact *a, const struct fact *b)
{
    if (a->rank < 0 || a->rank != b->rank)
        return false;
    for (int i = 0; i < a->rank; i++)
        if (!dim_same(a->dims[i], b->dims[i]))
            return false;
    return true;
}

bool fact_types_differ(const struct fact *a, const struct fact *b)
{
    if (!a->kind || !b->kind)
        return false;
    if (a->kind != b->kind || (a->dtype && b->dtype && a->dtype != b->dtype))
        return true;
    return a->container && b->container &&
           fact_types_differ(&a->container->element, &b->container->element);
}

static struct dim join_dim(struct dim a, struct dim b)
{
    return dim_same(a, b) ? a : DIM_UNKNOWN;
}

static const struct container *join_containers(struct arena *arena, const struct container *a,
                                               const struct container *b)
{
    if (a == b)
        return a;

    struct container *joined = NEW(arena, struct container);
    joined->length = join_dim(a->length, b->length);
    /* Anything is true of every item of an empty container. */
    if (dim_is(a->length, 0) != dim_is(b->length, 0))
        joined->element = dim_is(a->length, 0) ? b->element : a->element;
    else
        joined->element = fact_join(arena, &a->element, &b->element);

    if (a->items && b->items && dim_is_const(joined->length)) {
        struct fact *items = NEW_ARRAY(arena, struct fact, joined->length.constant);

        for (int64_t i = 0; i < joined->length.constant; i++)
            items[i] = fact_join(arena, &a->items[i], &b->items[i]);
        joined->items = items;
    }
    return joined;
}

struct fact fact_join(struct arena *arena, const struct fact *a, const struct fact *b)
{
    struct fact joined = {.rank = -1, .is_tainted = a->is_tainted || b->is_tainted};

    joined.lineage = a->lineage;
    lineage_add(&joined.lineage, b->lineage);
    if (a->kind != b->kind)
        return joined;
    joined.kind = a->kind;
    joined.dtype = a->dtype == b->dtype ? a->dtype : DTYPE_UNKNOWN;
    if (a->container && b->container)
        joined.container = join_containers(arena, a->container, b->container);
    if (a->rank < 0 || a->rank != b->rank)
        return joined;

    bool same_shape = true, changes = false;
    for (int i = 0; i < a->rank; i++) {
        bool same = dim_same(a->dims[i], b->dims[i]);

        same_shape &= same;
        changes |= !same && dim_is_known(a->dims[i]);
    }
    joined.rank = a->rank;
    joined.dims = a->dims;
    if (changes) {
        struct dim *dims = NEW_ARRAY(arena, struct dim, a->rank);

        for (int i = 0; i < a->rank; i++)
            dims[i] = join_dim(a->dims[i], b->dims[i]);
        joined.dims = dims;
    }
    if (same_shape && joined.dtype && a->contents && b->contents)
        joined.contents = a->contents == b->contents ? a->contents : contents_join(arena, a, b);
    return joined;
}

bool fact_mentions(struct dim_pool *pool, const struct fact *fact, size_t symbol)
{
    for (int i = 0; i < fact->rank; i++)
        if (dim_mentions(pool, fact->dims[i], symbol))
            return true;
    return false;
}

struct dim fact_count(struct dim_pool *pool, const struct fact *fact)
{
    return fact->rank < 0 ? DIM_UNKNOWN : dim_product(pool, fact->dims, fact->rank);
}

/* Without a pool, shapes are left out. */
static const char *describe(struct arena *arena, struct dim_pool *pool, const struct fact *fact)
{
    const char *dtype = fact->dtype ? dtype_name(fact->dtype) : "?";
    const char *element = fact->container ? describe(arena, pool, &fact->container->element) : "?";

    switch (fact->kind) {
    case TYPE_TENSOR:
        if (!pool)
            return fact->dtype ? dtype : "tensor";
        return arena_printf(arena, "%s%s", dtype,
                            fact->rank < 0 ? "[...]" : dims_text(pool, fact->dims, fact->rank));
    case TYPE_SEQUENCE:
        return arena_printf(arena, "seq(%s)", element);
    case TYPE_OPTIONAL:
        return arena_printf(arena, "optional(%s)", element);
    case TYPE_MAP:
        return arena_printf(arena, "map(%s, %s)", dtype, element);
    case TYPE_SPARSE:
        return arena_printf(arena, "sparse_tensor(%s)", dtype);
    case TYPE_OPAQUE:
        return "opaque";
    default:
        return "?";
    }
}

const char *fact_text(struct arena *arena, struct dim_pool *pool, const struct fact *fact)
{
    return describe(arena, pool, fact);
}

const char *fact_type_text(struct arena *arena, const struct fact *fact)
{
    return describe(arena, NULL, fact);
}
