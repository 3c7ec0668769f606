/* Stored tensors whose bytes are not as many as their type and shape call for. */
#include "fix/repairs.h"
#include "format/payload.h"

/* Whether just the bytes that it needs lie between its start and the next tensor's, or the end. */
static bool has_room(const struct model *model, const struct tensor *tensor, uint64_t needed)
{
    enum { MOST_PADDING = 64 << 10 };
    uint64_t end = tensor->source->size;

    for (uint32_t i = 0; i < model->n_tensors; i++)
        if (model->tensors[i]->data_file == tensor->data_file &&
            model->tensors[i]->offset > tensor->offset)
            end = MIN(end, model->tensors[i]->offset);
    if (end < tensor->offset || end - tensor->offset < needed)
        return false;

    /* Zeros after the stated length are padding, and no part of the tensor. */
    uint8_t probe[64] = {0};
    uint64_t stated = MIN(tensor->length, needed);
    source_read(model->arena, tensor->source, tensor->offset + stated, probe,
                MIN(sizeof probe, needed - stated));
    for (size_t i = 0; i < sizeof probe; i++)
        if (probe[i])
            return end - tensor->offset - needed < MOST_PADDING;
    return end - tensor->offset == needed && stated == needed;
}

/* The tensor as it can be read: with the length that its data file shows, or as another type. */
static bool reread(struct lint *lint, const struct tensor *tensor, struct tensor *result)
{
    static const enum dtype kin[] = {DTYPE_FLOAT, DTYPE_FLOAT16, DTYPE_DOUBLE, DTYPE_INT64,
                                     DTYPE_INT32};
    int64_t needed = tensor ? dtype_bytes(tensor->dtype, tensor->count) : 0;

    if (needed <= 0 || !tensor->source || tensor->runs || tensor->fields != 1U << tensor->storage ||
        (tensor->storage != STORAGE_RAW && tensor->storage != STORAGE_EXTERNAL) ||
        !(tensor->value ||
          (tensor->node && node_is(tensor->node, "Constant") && node_output(tensor->node, 0))))
        return false;
    *result = *tensor;
    result->is_readable = true;
    if (tensor->data_file && has_room(lint->model, tensor, (uint64_t)needed)) {
        result->length = (uint64_t)needed;
        return true;
    }
    for (size_t i = 0; i < ARRAY_LEN(kin); i++) {
        result->dtype = kin[i];
        if (dtype_table[kin[i]].class == dtype_table[tensor->dtype].class &&
            dtype_bytes(kin[i], tensor->count) == (int64_t)tensor->length &&
            tensor->offset + tensor->length <= tensor->source->size)
            return true;
    }
    return false;
}

static enum safety can_reread(struct lint *lint, const struct finding *finding)
{
    struct tensor tensor;

    return unsafe_if(reread(lint, finding->subject.tensor, &tensor));
}

/* If its readers need the declared type, a later round converts it. */
static void store_again(struct fixer *fixer, const struct finding *finding)
{
    const struct tensor *old = finding->subject.tensor;
    const struct value *value = old->value ? old->value : old->node->outputs[0];
    struct tensor found;

    if (!reread(fixer->lint, old, &found))
        return;

    const struct tensor *tensor =
        store_view(fixer->store, fixer->arena, layout_as(old, found.dtype), &found);
    if (dtype_is_float(old->dtype) && dtype_table[old->dtype].bits > dtype_table[found.dtype].bits)
        tensor = store_rounded(fixer->store, fixer->arena, tensor, old->dtype);
    edit_replace(fixer->edit, value,
                 edit_constant(fixer->edit, value->graph, value->name->text, tensor));
    fixer_log(fixer, "read %s as %s of %s", tensor_label(fixer->arena, old),
              text_of_bytes(fixer->arena, found.length), dtype_name(found.dtype));
    fixer_assume(fixer, found.dtype == old->dtype
                            ? "the data is whole, and its stated length is wrong"
                            : "the data is whole, and its stated type is wrong");
}

const struct repair repair_tensor_data_size = {can_reread, store_again, false};
