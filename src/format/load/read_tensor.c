#include "format/load/loader.h"
#include "format/payload.h"

/* In bytes. A longer list is not read while loading. */
enum { COUNTED_VARINTS = 16 << 10 };

static const uint32_t header_fields =
    FIELD_BIT(TENSOR_DIMS) | FIELD_BIT(TENSOR_DATA_TYPE) | FIELD_BIT(TENSOR_DATA_LOCATION);

struct tensor_header {
    const int64_t *dims;
    int rank;
    int32_t dtype_number;
    int64_t count;
    bool is_external;
};

/* A tensor while its fields come in. */
struct reading {
    struct pending_tensor stored;
    struct span raw;
    struct span first_body; /* Of the first field with typed data. */
    struct span *runs, last_run;
    uint32_t n_runs, n_typed_fields;
    uint64_t uncounted_bytes;
};

static int64_t element_count(const int64_t *dims, int rank)
{
    int64_t count = 1;
    bool is_empty = false, overflows = false;

    for (int i = 0; i < rank; i++) {
        if (dims[i] < 0)
            return -1;
        is_empty |= dims[i] == 0;
        overflows |= !checked_mul(count, dims[i], &count);
    }
    if (is_empty)
        return 0;
    return overflows ? -1 : count;
}

static const struct tensor_header *decode_header(struct loader *loader, struct wire message)
{
    const Onnx__TensorProto *from =
        decode_message(&loader->decoder, &onnx__tensor_proto__descriptor, message, ~header_fields);
    struct tensor_header *header = NEW(loader->arena, struct tensor_header);

    header->rank = checked_rank(loader, from->n_dims);
    header->dims = arena_copy(loader->arena, from->dims, from->n_dims, sizeof *from->dims);
    header->count = element_count(header->dims, header->rank);
    header->dtype_number = from->data_type;
    header->is_external = from->data_location == ONNX__TENSOR_PROTO__DATA_LOCATION__EXTERNAL;
    return header;
}

/* The typed field that this is one element of, or a packed list of. */
static enum storage typed_storage(uint32_t tag)
{
    switch (tag) {
    case BYTES_TAG(TENSOR_FLOAT_DATA):
    case WIRE_TAG(TENSOR_FLOAT_DATA, WIRE_FIXED32):
        return STORAGE_FLOAT;
    case BYTES_TAG(TENSOR_DOUBLE_DATA):
    case WIRE_TAG(TENSOR_DOUBLE_DATA, WIRE_FIXED64):
        return STORAGE_DOUBLE;
    case BYTES_TAG(TENSOR_INT32_DATA):
    case WIRE_TAG(TENSOR_INT32_DATA, WIRE_VARINT):
        return STORAGE_INT32;
    case BYTES_TAG(TENSOR_INT64_DATA):
    case WIRE_TAG(TENSOR_INT64_DATA, WIRE_VARINT):
        return STORAGE_INT64;
    case BYTES_TAG(TENSOR_UINT64_DATA):
    case WIRE_TAG(TENSOR_UINT64_DATA, WIRE_VARINT):
        return STORAGE_UINT64;
    case BYTES_TAG(TENSOR_STRING_DATA):
        return STORAGE_STRING;
    default:
        return STORAGE_NONE;
    }
}

static void count_entries(struct loader *loader, struct reading *reading, enum storage storage,
                          const struct wire_field *field)
{
    uint32_t length = field->body.length, width = storage_width(storage);

    if (storage == STORAGE_STRING || field_type(field) != WIRE_BYTES) {
        reading->stored.entries++;
    } else if (width) {
        if (length % width)
            window_damage(loader->window, DAMAGE_PACKED, field->start);
        reading->stored.entries += length / width;
    } else if (length > COUNTED_VARINTS) {
        reading->uncounted_bytes += length;
    } else {
        const uint8_t *bytes = window_bytes(loader->window, field->body);

        if (bytes[length - 1] >= 0x80)
            window_damage(loader->window, DAMAGE_PACKED, field->start);
        reading->stored.entries += wire_count_varints(bytes, length);
    }
}

static void add_typed_field(struct loader *loader, struct reading *reading, enum storage storage,
                            const struct wire_field *field)
{
    struct tensor *tensor = reading->stored.tensor;
    struct span *run = &reading->last_run, whole = field_span(field);

    if (!field->body.length && storage != STORAGE_STRING)
        return;
    count_entries(loader, reading, storage, field);
    tensor->fields |= (uint16_t)(1 << storage);
    tensor->length += field->body.length;
    if (!reading->n_typed_fields++) {
        reading->first_body = field->body;
        *run = whole;
    } else if (run->offset + run->length == whole.offset) {
        run->length += whole.length;
    } else {
        *PUSH(loader->arena, reading->runs, reading->n_runs) = *run;
        *run = whole;
    }
}

static void add_external_entry(struct loader *loader, struct external_entries *entries,
                               struct wire message)
{
    struct property entry = read_property(loader, message);

    if (name_is(entry.key, "location"))
        entries->location = entry.value;
    else if (name_is(entry.key, "offset"))
        entries->offset = entry.value;
    else if (name_is(entry.key, "length"))
        entries->length = entry.value;
    else if (name_is(entry.key, "checksum"))
        entries->checksum = entry.value;
    else if (!starts_with(entry.key->text, "prepacked") && /* ONNX Runtime's own. */
             (!entries->stray || name_is(entries->stray, "basepath")))
        entries->stray = entry.key;
}

static void read_field(struct loader *loader, struct reading *reading,
                       const struct wire_field *field)
{
    enum storage storage = typed_storage(field->tag);

    if (storage)
        add_typed_field(loader, reading, storage, field);
    else if (field->tag == BYTES_TAG(TENSOR_RAW_DATA))
        reading->raw = field->body;
    else if (field->tag == BYTES_TAG(TENSOR_NAME))
        reading->stored.tensor->name = read_name(loader, field);
    else if (field->tag == BYTES_TAG(TENSOR_EXTERNAL_DATA))
        add_external_entry(loader, &reading->stored.external, wire_into(loader, field));
    else
        decode_skip(&loader->decoder, &onnx__tensor_proto__descriptor, field);
    reading->stored.is_segment |= field->tag == BYTES_TAG(TENSOR_SEGMENT);
}

static void place_payload(struct loader *loader, struct reading *reading, bool is_external)
{
    struct tensor *tensor = reading->stored.tensor;

    if (reading->raw.length)
        tensor->fields |= 1 << STORAGE_RAW;
    if (tensor->fields)
        tensor->storage = (enum storage)__builtin_ctz(tensor->fields);
    if (is_external) {
        tensor->fields |= 1 << STORAGE_EXTERNAL;
        tensor->storage = STORAGE_EXTERNAL;
        return;
    }
    tensor->source = loader->model->source;
    if (tensor->storage == STORAGE_RAW) {
        tensor->offset = reading->raw.offset;
        tensor->length = reading->raw.length;
    } else if (reading->n_typed_fields == 1 && storage_width(tensor->storage)) {
        tensor->offset = reading->first_body.offset;
    } else if (reading->n_typed_fields) {
        *PUSH(loader->arena, reading->runs, reading->n_runs) = reading->last_run;
        tensor->runs = reading->runs;
        tensor->n_runs = reading->n_runs;
    }
}

/* Takes a long list of varints on trust if its size allows the right count, else counts it. */
static void settle_count(struct loader *loader, struct reading *reading)
{
    struct tensor *tensor = reading->stored.tensor;
    uint64_t needed = (uint64_t)storage_entries(tensor->dtype, tensor->count);
    uint64_t rest = needed - reading->stored.entries;

    tensor->is_uncounted =
        rest <= reading->uncounted_bytes && rest >= reading->uncounted_bytes / VARINT_BYTES;
    reading->stored.entries =
        tensor->is_uncounted ? needed : storage_count_varints(loader->window, tensor);
}

static void keep_small_payload(struct loader *loader, struct tensor *tensor)
{
    int64_t size = dtype_bytes(tensor->dtype, tensor->count);

    if (size < 0 || size > SMALL_PAYLOAD || tensor->is_uncounted)
        return;

    uint8_t *bytes = arena_take(loader->arena, (size_t)size);
    if (tensor->runs) {
        if (!payload_unpack(loader->window, tensor, bytes))
            window_damage(loader->window, DAMAGE_PACKED, tensor->runs->offset);
    } else if (size) {
        struct span span = {(uint32_t)tensor->offset, (uint32_t)size};

        memcpy(bytes, window_bytes(loader->window, span), span.length);
    }
    tensor->bytes = bytes;
}

static struct tensor *add_tensor(struct loader *loader, const struct tensor *like)
{
    struct model *model = loader->model;
    struct tensor *tensor = arena_take(loader->arena, sizeof *tensor);

    *tensor = *like;
    tensor->id = model->n_tensors;
    return *PUSH_ALONE(loader->arena, model->tensors, model->n_tensors) = tensor;
}

struct tensor *repeat_tensor(struct loader *loader, const struct tensor *earlier, uint32_t shift)
{
    struct tensor *tensor = add_tensor(loader, earlier);

    tensor->span.offset += shift;
    if (tensor->runs) {
        struct span *runs = arena_copy(loader->arena, tensor->runs, tensor->n_runs, sizeof *runs);

        for (uint32_t i = 0; i < tensor->n_runs; i++)
            runs[i].offset += shift;
        tensor->runs = runs;
    } else if (tensor->storage) {
        tensor->offset = (uint32_t)tensor->offset + shift;
    }
    return tensor;
}

struct tensor *read_tensor(struct loader *loader, struct wire message)
{
    struct tensor *tensor =
        add_tensor(loader, &(struct tensor){.name = loader->empty, .span = wire_span(message)});
    struct reading reading = {.stored.tensor = tensor};
    struct wire wire = message;
    struct memo_key key;

    key.length = 0;
    for (struct wire_field field; wire_next(&wire, &field);) {
        if (field_is_among(&field, header_fields))
            memo_key_add_span(&key, loader->window, field_span(&field));
        else
            read_field(loader, &reading, &field);
    }

    const void **slot = memo_slot(&loader->tensor_headers, key.bytes, key.length);
    const struct tensor_header *header = *slot ? *slot : (*slot = decode_header(loader, message));
    tensor->dims = header->dims;
    tensor->rank = header->rank;
    tensor->count = header->count;
    tensor->dtype_number = header->dtype_number;
    tensor->dtype = dtype_from_number(header->dtype_number);

    place_payload(loader, &reading, header->is_external);
    if (reading.uncounted_bytes && tensor->runs)
        settle_count(loader, &reading);
    tensor->is_readable = storage_is_sound(tensor, reading.stored.entries);
    if (tensor->is_readable)
        keep_small_payload(loader, tensor);
    else
        *PUSH_ALONE(loader->arena, loader->pending, loader->n_pending) = reading.stored;
    return tensor;
}

struct sparse_tensor *read_sparse_tensor(struct loader *loader, struct wire message)
{
    struct sparse_tensor *sparse = NEW(loader->arena, struct sparse_tensor);
    const Onnx__SparseTensorProto *from = decode_message(
        &loader->decoder, &onnx__sparse_tensor_proto__descriptor, message, ~FIELD_BIT(SPARSE_DIMS));
    struct wire part;

    *PUSH(loader->arena, loader->model->sparse_tensors, loader->model->n_sparse_tensors) = sparse;
    sparse->span = wire_span(message);
    sparse->rank = checked_rank(loader, from->n_dims);
    sparse->dims = arena_copy(loader->arena, from->dims, from->n_dims, sizeof *from->dims);
    if (wire_find_message(message, SPARSE_VALUES, &part))
        sparse->values = read_tensor(loader, part);
    if (wire_find_message(message, SPARSE_INDICES, &part))
        sparse->indices = read_tensor(loader, part);
    return sparse;
}
