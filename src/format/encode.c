#include "format/encode.h"

#include "format/wire.h"

static size_t spell_varint(uint8_t *bytes, uint64_t value)
{
    size_t length = 0;

    for (; value >= 0x80; value >>= 7)
        bytes[length++] = (uint8_t)(value | 0x80);
    bytes[length++] = (uint8_t)value;
    return length;
}

void encode_varint(struct buffer *out, uint64_t value)
{
    uint8_t bytes[VARINT_BYTES];

    buffer_append(out, bytes, spell_varint(bytes, value));
}

static void encode_tag(struct buffer *out, uint32_t field, unsigned wire_type)
{
    encode_varint(out, (uint64_t)field << 3 | wire_type);
}

void encode_int(struct buffer *out, uint32_t field, int64_t value)
{
    encode_tag(out, field, WIRE_VARINT);
    encode_varint(out, (uint64_t)value);
}

void encode_float(struct buffer *out, uint32_t field, float value)
{
    encode_tag(out, field, WIRE_FIXED32);
    buffer_append(out, &value, sizeof value);
}

void encode_header(struct buffer *out, uint32_t field, uint64_t length)
{
    encode_tag(out, field, WIRE_BYTES);
    encode_varint(out, length);
}

void encode_bytes(struct buffer *out, uint32_t field, const void *bytes, size_t length)
{
    encode_header(out, field, length);
    buffer_append(out, bytes, length);
}

void encode_string(struct buffer *out, uint32_t field, const char *text)
{
    encode_bytes(out, field, text, strlen(text));
}

void encode_name(struct buffer *out, uint32_t field, const struct name *name)
{
    encode_bytes(out, field, name->text, name->length);
}

size_t encode_open(struct buffer *out, uint32_t field)
{
    encode_header(out, field, 0);
    return out->length;
}

size_t encode_close(struct buffer *out, size_t start)
{
    return encode_close_with(out, start, 0);
}

size_t encode_close_with(struct buffer *out, size_t start, uint64_t elsewhere)
{
    uint8_t prefix[VARINT_BYTES];
    size_t length = out->length - start;
    size_t shift = spell_varint(prefix, length + elsewhere) - 1;

    if (shift) {
        buffer_append(out, prefix, shift);
        memmove(out->data + start + shift, out->data + start, length);
    }
    memcpy(out->data + start - 1, prefix, shift + 1);
    return shift;
}

static void encode_external_entry(struct buffer *out, const char *key, const char *value)
{
    size_t start = encode_open(out, TENSOR_EXTERNAL_DATA);

    encode_string(out, ENTRY_KEY, key);
    encode_string(out, ENTRY_VALUE, value);
    encode_close(out, start);
}

void encode_external_data(struct buffer *out, const char *location, uint64_t offset,
                          uint64_t length)
{
    char digits[INT_TEXT_BYTES];

    encode_external_entry(out, "location", location);
    encode_external_entry(out, "offset", int_text(digits, (int64_t)offset));
    encode_external_entry(out, "length", int_text(digits, (int64_t)length));
    encode_int(out, TENSOR_DATA_LOCATION, 1);
}

void encode_dimension(struct buffer *out, const struct declared_dim *dim)
{
    if (dim->has_value)
        encode_int(out, DIMENSION_VALUE, dim->value);
    else if (dim->param && dim->param->length)
        encode_name(out, DIMENSION_PARAM, dim->param);
}

void encode_shape(struct buffer *out, const struct type *type)
{
    size_t shape = encode_open(out, KIND_SHAPE);

    for (int i = 0; i < type->rank; i++) {
        size_t start = encode_open(out, SHAPE_DIM);

        encode_dimension(out, &type->dims[i]);
        encode_close(out, start);
    }
    encode_close(out, shape);
}

static void encode_kind(struct buffer *out, const struct type *type)
{
    size_t start = encode_open(out, field_of_kind(type->kind));
    bool is_tensor = type->kind == TYPE_TENSOR || type->kind == TYPE_SPARSE;

    if (is_tensor || type->kind == TYPE_MAP)
        encode_int(out, KIND_ELEM_TYPE, type->dtype_number);
    if (is_tensor && type->rank >= 0)
        encode_shape(out, type);
    if (type->domain && type->domain->length)
        encode_name(out, OPAQUE_DOMAIN, type->domain);
    if (type->name && type->name->length)
        encode_name(out, OPAQUE_NAME, type->name);
    if (type->element)
        encode_type(out, type->kind == TYPE_MAP ? KIND_MAP_VALUE : KIND_ELEM_TYPE, type->element);
    encode_close(out, start);
}

void encode_type(struct buffer *out, uint32_t field, const struct type *type)
{
    size_t start = encode_open(out, field);

    if (type->kind != TYPE_UNKNOWN)
        encode_kind(out, type);
    encode_close(out, start);
}

uint32_t field_of_attr(enum attr_type type)
{
    static const uint8_t fields[] = {
        [ATTR_FLOAT] = 2,          [ATTR_INT] = 3,
        [ATTR_STRING] = 4,         [ATTR_TENSOR] = 5,
        [ATTR_GRAPH] = 6,          [ATTR_FLOATS] = 7,
        [ATTR_INTS] = 8,           [ATTR_STRINGS] = 9,
        [ATTR_TENSORS] = 10,       [ATTR_GRAPHS] = 11,
        [ATTR_SPARSE_TENSOR] = 22, [ATTR_SPARSE_TENSORS] = 23,
        [ATTR_TYPE] = 14,          [ATTR_TYPES] = 15,
    };

    return fields[type];
}

uint32_t field_of_storage(enum storage storage)
{
    static const uint8_t fields[] = {
        [STORAGE_RAW] = 9,   [STORAGE_FLOAT] = 4,   [STORAGE_INT32] = 5,   [STORAGE_STRING] = 6,
        [STORAGE_INT64] = 7, [STORAGE_DOUBLE] = 10, [STORAGE_UINT64] = 11, [STORAGE_EXTERNAL] = 13,
    };

    return fields[storage];
}

uint32_t field_of_kind(enum type_kind kind)
{
    static const uint8_t fields[] = {
        [TYPE_TENSOR] = 1,   [TYPE_SEQUENCE] = 4, [TYPE_MAP] = 5,
        [TYPE_OPTIONAL] = 9, [TYPE_SPARSE] = 8,   [TYPE_OPAQUE] = 7,
    };

    return fields[kind];
}
