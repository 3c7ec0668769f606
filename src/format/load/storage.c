/* Whether a tensor's payload is where, and as large as, its type and dims say. */
#include "format/load/loader.h"
#include "format/payload.h"
#include "format/text/text.h"

int64_t storage_entries(enum dtype dtype, int64_t count)
{
    if (dtype == DTYPE_STRING)
        return count;

    int64_t bytes = dtype_bytes(dtype, count);
    if (bytes < 0 || dtype_table[dtype].bits < 8)
        return bytes;
    return dtype_table[dtype].class == CLASS_COMPLEX ? 2 * count : count;
}

static bool has_several_fields(const struct tensor *tensor)
{
    return tensor->fields & (tensor->fields - 1);
}

static bool is_in_bytes(const struct tensor *tensor)
{
    return tensor->storage == STORAGE_RAW || tensor->storage == STORAGE_EXTERNAL;
}

static bool is_in_wrong_field(const struct tensor *tensor)
{
    if (is_in_bytes(tensor))
        return tensor->dtype == DTYPE_STRING;
    return tensor->storage && tensor->storage != dtype_table[tensor->dtype].typed_field;
}

/* In bytes or in entries, as the storage goes. */
static int64_t size_needed(const struct tensor *tensor)
{
    return is_in_bytes(tensor) ? dtype_bytes(tensor->dtype, tensor->count)
                               : storage_entries(tensor->dtype, tensor->count);
}

bool storage_is_sound(const struct tensor *tensor, uint64_t entries)
{
    if (tensor->storage == STORAGE_EXTERNAL || has_several_fields(tensor) ||
        is_in_wrong_field(tensor))
        return false;
    return size_needed(tensor) == (int64_t)(is_in_bytes(tensor) ? tensor->length : entries);
}

/* A conversion between precisions that changed the label but not the bytes, or the reverse. */
static void suggest_relabelling(struct finding *finding, const struct tensor *tensor,
                                uint64_t bytes)
{
    static const enum dtype kin[] = {DTYPE_FLOAT, DTYPE_FLOAT16, DTYPE_DOUBLE,
                                     DTYPE_INT64, DTYPE_INT32,   DTYPE_INT8};

    for (size_t i = 0; i < ARRAY_LEN(kin) && bytes; i++) {
        if (dtype_is_float(kin[i]) != dtype_is_float(tensor->dtype) ||
            dtype_bytes(kin[i], tensor->count) != (int64_t)bytes)
            continue;
        finding_help(finding,
                     "That is the size of as many %s elements. If a conversion changed data_type "
                     "but not the bytes, or the reverse, make the two agree.",
                     dtype_name(kin[i]));
        return;
    }
}

void storage_report_size(struct model *model, const struct tensor *tensor, uint64_t found)
{
    struct arena *arena = model->arena;
    const char *unit = is_in_bytes(tensor) ? "byte" : "value";
    uint64_t needed = (uint64_t)size_needed(tensor);
    const char *has = "no data";

    if (tensor->storage)
        has = arena_printf(arena, "%s %s%s in %s", text_of_count(arena, found), unit, plural(found),
                           storage_name(tensor->storage));

    struct finding *finding = findings_add(
        &model->faults, FAULT_TENSOR_DATA_SIZE, at_tensor(tensor),
        "%s has %s, but %s needs %s %s%s", tensor_label(arena, tensor), has,
        tensor_type_text(arena, tensor), text_of_count(arena, needed), unit, plural(needed));
    if (is_in_bytes(tensor))
        suggest_relabelling(finding, tensor, found);
    else if (!tensor->storage)
        finding_help(finding, "The weights were stripped, or the link to their external data was "
                              "lost. Export or save the model again with its weights.");
}

static const char *field_list(struct arena *arena, const struct tensor *tensor)
{
    struct buffer text = {.arena = arena};
    size_t count = (size_t)__builtin_popcount(tensor->fields), index = 0;

    for (enum storage storage = STORAGE_RAW; storage <= STORAGE_EXTERNAL; storage++) {
        if (tensor->fields & 1 << storage) {
            buffer_separate(&text, index++, count, " and ");
            buffer_puts(&text, storage_name(storage));
        }
    }
    return buffer_text(&text);
}

static bool has_negative_dim(const struct tensor *tensor)
{
    for (int i = 0; i < tensor->rank; i++)
        if (tensor->dims[i] < 0)
            return true;
    return false;
}

/* What is wrong apart from the payload's size, to follow the tensor's label; NULL if nothing. */
static const char *storage_fault(struct arena *arena, const struct tensor *tensor)
{
    if (!tensor->dtype_number)
        return "has no data_type";
    if (!tensor->dtype)
        return arena_printf(arena, "has data_type %" PRId32 ", expected 1 to %d",
                            tensor->dtype_number, DTYPE_COUNT - 1);
    if (has_negative_dim(tensor))
        return arena_printf(arena, "is %s, but a stored tensor's dimensions cannot be negative",
                            tensor_type_text(arena, tensor));
    if (storage_entries(tensor->dtype, tensor->count) < 0)
        return arena_printf(arena, "is %s, whose size does not fit in 64 bits",
                            tensor_type_text(arena, tensor));
    if (has_several_fields(tensor))
        return arena_printf(arena, "has data in %s, expected one of them",
                            field_list(arena, tensor));
    if (is_in_wrong_field(tensor))
        return arena_printf(arena, "has its %s elements in %s, expected %s%s",
                            dtype_name(tensor->dtype), storage_name(tensor->storage),
                            storage_name(dtype_table[tensor->dtype].typed_field),
                            tensor->dtype == DTYPE_STRING ? "" : " or raw_data");
    return NULL;
}

/* Returns whether the tensor is external and fit to be looked for. */
static bool check_tensor(struct model *model, const struct pending_tensor *pending)
{
    const struct tensor *tensor = pending->tensor;
    const char *fault = storage_fault(model->arena, tensor);

    if (tensor->dtype_number >= DTYPE_COUNT && model->ir_version > op_newest_ir_version)
        return false; /* A type from the future. */
    if (fault)
        findings_add(&model->faults, FAULT_TENSOR_STORAGE, at_tensor(tensor), "%s %s",
                     tensor_label(model->arena, tensor), fault);
    else if (tensor->storage == STORAGE_EXTERNAL)
        return true;
    else if (!pending->is_segment) /* A segment holds only part of the elements. */
        storage_report_size(model, tensor, is_in_bytes(tensor) ? tensor->length : pending->entries);
    return false;
}

static void report_elided(struct model *model, const struct tensor *first, size_t count)
{
    struct finding *finding =
        findings_add(&model->faults, FAULT_TENSOR_DATA_SIZE, at_tensor(first),
                     "the elements of %zu tensor%s are left out", count, plural(count));

    finding->severity = SEVERITY_WARNING;
    finding_help(finding, "The graph can be checked, but not run. `print --weights` keeps them.");
}

void storage_check(struct loader *loader)
{
    struct model *model = loader->model;
    const struct tensor *first_elided = NULL;
    size_t n_external = 0, n_elided = 0;

    for (size_t i = 0; i < loader->n_pending; i++) {
        const struct tensor *tensor = loader->pending[i].tensor;

        if (text_is_elided(model->text, tensor->span))
            first_elided = n_elided++ ? first_elided : tensor;
        else if (check_tensor(model, &loader->pending[i]))
            loader->pending[n_external++] = loader->pending[i];
    }
    if (first_elided)
        report_elided(model, first_elided, n_elided);
    if (n_external)
        external_resolve(loader, loader->pending, n_external);
}
