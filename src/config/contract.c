#include "config/contract.h"

#include "base/suggest.h"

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

static struct contract_tensor read_tensor(const struct entry *object, bool is_input)
{
    struct entry dtype = entry_member(object, "dtype"), shape = entry_member(object, "shape");
    struct contract_dim *dims = NULL;
    int rank = 0;

    entry_check_keys(object, WORDS("dtype", "shape"), is_input ? WORDS("range") : NULL);
    FOR_ITEMS (axis, &shape) {
        struct contract_dim *dim = PUSH(object->arena, dims, rank);

        dim->is_any = cJSON_IsNull(axis.item);
        if (!dim->is_any)
            entry_size_range(&axis, &dim->lowest, &dim->highest);
    }

    struct entry range = entry_member(object, "range");
    struct contract_tensor tensor = {.name = object->name,
                                     .dtype = read_dtype(&dtype),
                                     .rank = shape.item ? rank : -1,
                                     .dims = dims};
    read_range(&range, &tensor);
    return tensor;
}

struct contract config_read_contract(const struct entry *object)
{
    struct entry inputs = entry_member(object, "inputs"), outputs = entry_member(object, "outputs");
    struct contract contract = {.lists_inputs = inputs.item != NULL};

    entry_check_keys(object, WORDS("inputs", "outputs"), NULL);
    FOR_MEMBERS (input, &inputs)
        *PUSH(object->arena, contract.inputs, contract.n_inputs) = read_tensor(&input, true);
    FOR_MEMBERS (output, &outputs)
        *PUSH(object->arena, contract.outputs, contract.n_outputs) = read_tensor(&output, false);
    return contract;
}
