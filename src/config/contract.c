#include "config/contract.h"

#include "base/names.h"
#include "base/suggest.h"
#include "dims/parse.h"

struct reading {
    struct dim_pool *pool;
    struct names used; /* In some formula. */
};

static enum dtype read_dtype(const struct entry *entry)
{
    const char *name = entry_text(entry);
    struct suggestion nearest = {.word = name};

    if (!name || dtype_from_name(name))
        return name ? dtype_from_name(name) : DTYPE_UNKNOWN;
    if (same_text(name, "float32") || same_text(name, "float64"))
        return same_text(name, "float32") ? DTYPE_FLOAT : DTYPE_DOUBLE;
    for (enum dtype dtype = DTYPE_FLOAT; dtype < DTYPE_COUNT; dtype++)
        suggest_offer(&nearest, dtype_name(dtype));
    entry_refuse(entry, "unknown element type '%s'; did you mean '%s'?", name,
                 nearest.best ? nearest.best : "float");
}

static void read_range(const struct entry *range, struct contract_tensor *tensor)
{
    FOR_ITEMS (bound, range) {
        if (cJSON_GetArraySize(range->item) != 2 || !cJSON_IsNumber(bound.item))
            break;
        *(bound.index ? &tensor->hi : &tensor->lo) = bound.item->valuedouble;
        tensor->has_range = bound.index == 1;
    }
    if (range->item && !tensor->has_range)
        entry_refuse(range, "expected [lowest, highest], two numbers");
    if (tensor->lo > tensor->hi)
        entry_refuse(range, "the range runs backwards, from %g to %g", tensor->lo, tensor->hi);
}

static struct dim note_name(void *reading, const char *name)
{
    names_intern_text(&((struct reading *)reading)->used, name);
    return DIM_UNKNOWN;
}

static struct contract_dim read_axis(struct reading *reading, const struct entry *axis)
{
    struct contract_dim dim = {.is_any = cJSON_IsNull(axis->item),
                               .formula = cJSON_GetStringValue(axis->item)};
    struct dim size;

    if (dim.formula && !dim_parse(reading->pool, dim.formula, note_name, reading, &size))
        entry_refuse(axis,
                     "expected a name, or names and whole numbers joined by + - * // %%, min and "
                     "max; found '%.60s'",
                     dim.formula);
    if (!dim.is_any && !dim.formula)
        entry_size_range(axis, &dim.lowest, &dim.highest);
    return dim;
}

static struct contract_tensor read_tensor(struct reading *reading, const struct entry *object,
                                          bool is_input)
{
    struct entry dtype = entry_member(object, "dtype"), shape = entry_member(object, "shape");
    struct contract_dim *dims = NULL;
    int rank = 0;

    entry_check_keys(object, WORDS("dtype", "shape"), is_input ? WORDS("range") : NULL);
    FOR_ITEMS (axis, &shape)
        *PUSH(object->arena, dims, rank) = read_axis(reading, &axis);

    struct entry range = entry_member(object, "range");
    struct contract_tensor tensor = {.name = object->name,
                                     .dtype = read_dtype(&dtype),
                                     .rank = shape.item ? rank : -1,
                                     .dims = dims};
    read_range(&range, &tensor);
    return tensor;
}

static struct contract_name read_name(const struct reading *reading, const struct entry *entry)
{
    struct contract_name name = {.name = entry->name};
    struct suggestion nearest = {.word = entry->name};

    entry_size_range(entry, &name.lowest, &name.highest);
    if (names_find(&reading->used, name.name))
        return name;
    for (uint32_t i = 0; i < reading->used.count; i++)
        suggest_offer(&nearest, reading->used.by_id[i]->text);
    entry_refuse(entry, "no shape has this name%s", suggestion_text(entry->arena, &nearest));
}

struct contract config_read_contract(const struct entry *object)
{
    struct arena *arena = object->arena;
    struct entry inputs = entry_member(object, "inputs"), outputs = entry_member(object, "outputs");
    struct entry dims = entry_member(object, "dims"), metadata = entry_member(object, "metadata");
    struct contract contract = {.lists_inputs = inputs.item != NULL};
    struct reading reading = {dim_pool_new(arena), {.arena = arena}};

    entry_check_keys(object, WORDS("dims", "inputs", "outputs", "metadata"), NULL);
    FOR_MEMBERS (input, &inputs)
        *PUSH(arena, contract.inputs, contract.n_inputs) = read_tensor(&reading, &input, true);
    FOR_MEMBERS (output, &outputs)
        *PUSH(arena, contract.outputs, contract.n_outputs) = read_tensor(&reading, &output, false);
    FOR_MEMBERS (name, &dims)
        *PUSH(arena, contract.names, contract.n_names) = read_name(&reading, &name);
    FOR_MEMBERS (property, &metadata)
        *PUSH(arena, contract.metadata, contract.n_metadata) = (struct contract_property){
            property.name, cJSON_IsNull(property.item) ? NULL : entry_text(&property)};
    return contract;
}
