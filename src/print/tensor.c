/* Types and tensors. Elements are printed as they are stored, so a wrong count stays wrong. */
#include "format/encode.h"
#include "format/payload.h"
#include "format/text/syntax.h"
#include "format/text/text.h"
#include "print/printer.h"

enum { PER_LINE = 8 };

static void put_dtype(struct printer *p, enum dtype dtype)
{
    put(p, dtype ? dtype_name(dtype) : UNDEFINED_WORD);
}

static void put_declared_shape(struct printer *p, const struct type *type)
{
    if (type->rank == 0)
        return;
    put(p, "[");
    for (int i = 0; i < type->rank; i++) {
        put(p, i ? "," : "");
        if (type->dims[i].has_value)
            put_int(p, type->dims[i].value);
        else if (type->dims[i].param->length)
            put_name(p, type->dims[i].param);
        else
            put(p, "?");
    }
    put(p, "]");
}

/* onnx.parser takes identifiers with dots between them, and no string. */
static void put_opaque_part(struct printer *p, const struct name *name)
{
    for (size_t at = 0, length; at < name->length; at += length + 1) {
        length = strcspn(name->text + at, ".");
        if (!is_identifier(name->text + at, length) ||
            (at + length < name->length && !name->text[at + length])) {
            put_string(p, name->text, name->length);
            return;
        }
    }
    put(p, name->text);
}

bool put_type(struct printer *p, const struct type *type)
{
    if (!type || type->kind == TYPE_UNKNOWN)
        return false;
    if (type->kind != TYPE_TENSOR)
        fprintf(p->out, "%s(", type_kind_words[type->kind]);
    if (type->kind == TYPE_TENSOR || type->kind == TYPE_SPARSE) {
        put_dtype(p, type->dtype);
        put_declared_shape(p, type);
    } else if (type->kind == TYPE_OPAQUE) {
        put_opaque_part(p, type->domain);
        put(p, type->domain->length ? ", " : "");
        put_opaque_part(p, type->name);
    } else {
        if (type->kind == TYPE_MAP) {
            put_dtype(p, type->dtype);
            put(p, ", ");
        }
        put_type(p, type->element);
    }
    put(p, type->kind == TYPE_TENSOR ? "" : ")");
    return true;
}

static void put_stored_type(struct printer *p, enum dtype dtype, const int64_t *dims, int rank)
{
    put_dtype(p, dtype);
    for (int i = 0; i < rank; i++) {
        put(p, i ? "," : "[");
        put_int(p, dims[i]);
    }
    put(p, rank > 0 ? "]" : "");
}

static void put_last_string(struct printer *p, struct span message, uint32_t number)
{
    struct wire_field field;

    wire_find_last(wire_over(p->window, message), BYTES_TAG(number), &field);
    put_stored_string(p, field.body);
}

void put_entries(struct printer *p, struct span message, uint32_t number)
{
    struct wire wire = wire_over(p->window, message);
    const char *separator = "";

    put(p, "[");
    for (struct wire_field field; wire_next(&wire, &field);) {
        if (field.tag != BYTES_TAG(number))
            continue;
        put(p, separator);
        put_last_string(p, field.body, ENTRY_KEY);
        put(p, ": ");
        put_last_string(p, field.body, ENTRY_VALUE);
        separator = ", ";
    }
    put(p, "]");
}

struct elements {
    struct printer *printer;
    const struct tensor *tensor;
    bool is_large;
    uint64_t count;
};

static FILE *start_element(struct elements *list)
{
    put(list->printer, list->count ? "," : "");
    if (list->is_large && list->count % PER_LINE == 0) {
        arena_poll(list->printer->scratch);
        put_line(list->printer);
    } else if (list->count) {
        put(list->printer, " ");
    }
    list->count++;
    return list->printer->out;
}

/* The type of the numbers that the syntax lists: bit patterns and packed bytes for narrow types. */
static enum dtype listed_type(enum dtype dtype)
{
    const struct dtype_info *info = &dtype_table[dtype];

    if (info->typed_field == STORAGE_FLOAT || info->typed_field == STORAGE_DOUBLE)
        return info->typed_field == STORAGE_FLOAT ? DTYPE_FLOAT : DTYPE_DOUBLE;
    if (dtype_is_integer(dtype) && info->bits >= 8)
        return dtype;
    return info->bits == 16 ? DTYPE_UINT16 : DTYPE_UINT8;
}

static void put_fixed_width(struct elements *list, const uint8_t *bytes, size_t length)
{
    enum dtype dtype = listed_type(list->tensor->dtype);

    for (size_t i = 0; i < length / (dtype_table[dtype].bits / 8U); i++) {
        FILE *out = start_element(list);
        uint64_t wide;

        if (dtype_is_float(dtype)) {
            put_real(out, element_real(dtype, bytes, i), dtype == DTYPE_FLOAT, !list->is_large);
        } else if (dtype == DTYPE_UINT64) {
            memcpy(&wide, bytes + i * sizeof wide, sizeof wide);
            fprintf(out, "%" PRIu64, wide);
        } else {
            put_int(list->printer, element_int(dtype, bytes, i));
        }
    }
}

static void put_range(struct elements *list, const struct source *source, uint64_t offset,
                      uint64_t length)
{
    struct printer *p = list->printer;

    for (uint64_t done = 0; done < length; done += PRINT_CHUNK) {
        size_t size = MIN(length - done, PRINT_CHUNK);

        source_read(p->scratch, source, offset + done, p->chunk, size);
        put_fixed_width(list, p->chunk, size);
    }
}

static void put_varints(struct elements *list, struct span run, enum storage storage)
{
    for (uint64_t value; window_take_number(list->printer->window, &run, WIRE_VARINT, &value);) {
        if (storage == STORAGE_UINT64)
            fprintf(start_element(list), "%" PRIu64, value);
        else
            fprintf(start_element(list), "%" PRId64,
                    storage == STORAGE_INT32 ? (int32_t)value : (int64_t)value);
    }
}

static void put_typed_fields(struct elements *list)
{
    struct printer *p = list->printer;
    enum storage storage = list->tensor->storage;
    struct wire wire = wire_over(p->window, list->tensor->span);

    for (struct wire_field field; wire_next(&wire, &field);) {
        if (field_number(&field) != field_of_storage(storage))
            continue;
        if (storage == STORAGE_STRING) {
            start_element(list);
            put_stored_string(p, field.body);
        } else if (storage_width(storage)) {
            put_range(list, p->model->source, field.body.offset, field.body.length);
        } else {
            put_varints(list, field.body, storage);
        }
    }
}

/* The syntax spells narrow floats as their bits, which nobody can read. */
static void remark_on_bits(struct printer *p, const struct tensor *tensor)
{
    if (!dtype_is_float(tensor->dtype) || dtype_table[tensor->dtype].bits > 16)
        return;

    const double *values = payload_reals(p->scratch, tensor, PRINT_MOST_ELEMENTS);
    for (int64_t i = 0; values && i < tensor->count; i++)
        put_remark(p, "%s%g%s", i ? "" : "{", values[i], i + 1 == tensor->count ? "}" : "");
}

static void put_elements(struct printer *p, const struct tensor *tensor)
{
    struct elements list = {p, tensor, tensor->count > PRINT_MOST_ELEMENTS, 0};

    put(p, "{");
    p->depth++;
    if (tensor->storage == STORAGE_RAW || tensor->storage == STORAGE_EXTERNAL)
        put_range(&list, tensor->source, tensor->offset, tensor->length);
    else if (tensor->storage != STORAGE_NONE)
        put_typed_fields(&list);
    p->depth--;
    put(p, "}");
    if (p->options.purpose != PRINT_TO_REWRITE)
        remark_on_bits(p, tensor);
}

/* Whether the elements are stored in a way that fits their type. */
static bool has_syntax(const struct tensor *tensor)
{
    if (tensor->storage == STORAGE_RAW)
        return dtype_table[tensor->dtype].bits && tensor->source;
    return !tensor->storage || tensor->storage == dtype_table[tensor->dtype].typed_field;
}

static void put_payload(struct printer *p, const struct tensor *tensor)
{
    enum print_purpose purpose = p->options.purpose;
    bool is_large = tensor->count > PRINT_MOST_ELEMENTS || !tensor->is_readable;

    if (tensor->storage == STORAGE_EXTERNAL) {
        if (purpose == PRINT_TO_CONVERT && tensor->is_readable)
            put_elements(p, tensor);
        else
            put_entries(p, tensor->span, TENSOR_EXTERNAL_DATA);
    } else if ((purpose == PRINT_TO_READ && is_large) || !has_syntax(tensor) ||
               text_is_elided(p->model->text, tensor->span)) {
        put(p, "...");
    } else {
        put_elements(p, tensor);
    }
}

void put_tensor(struct printer *p, const struct tensor *tensor, const struct name *name)
{
    put_stored_type(p, tensor->dtype, tensor->dims, tensor->rank);
    put(p, " ");
    if (name) {
        put_name(p, name);
        put(p, " = ");
    } else if (tensor->storage == STORAGE_EXTERNAL) {
        put(p, "= ");
    }
    put_payload(p, tensor);
}

void put_sparse_tensor(struct printer *p, const struct sparse_tensor *sparse, bool is_named)
{
    put(p, "sparse_tensor(");
    put_stored_type(p, sparse->values ? sparse->values->dtype : DTYPE_UNKNOWN, sparse->dims,
                    sparse->rank);
    put(p, ") ");
    if (is_named || (sparse->values && sparse->values->name->length)) {
        if (sparse->values)
            put_name(p, sparse->values->name);
        put(p, sparse->values ? " = " : "\"\" = ");
    }
    put(p, "{");
    if (sparse->values)
        put_tensor(p, sparse->values, NULL);
    if (sparse->indices) {
        put(p, ", ");
        put_tensor(p, sparse->indices,
                   sparse->indices->name->length ? sparse->indices->name : NULL);
    }
    put(p, "}");
}
