/* Writing protobuf fields into a buffer. */
#pragma once

#include "base/buffer.h"
#include "format/fields.h"
#include "model/model.h"

/* Values without a tag, as in a packed field. */
void encode_varint(struct buffer *out, uint64_t value);

void encode_int(struct buffer *out, uint32_t field, int64_t value);
void encode_float(struct buffer *out, uint32_t field, float value);
void encode_bytes(struct buffer *out, uint32_t field, const void *bytes, size_t length);
void encode_string(struct buffer *out, uint32_t field, const char *text);
void encode_name(struct buffer *out, uint32_t field, const struct name *name);
/* The tag and length of a field whose `length` bytes the caller appends. */
void encode_header(struct buffer *out, uint32_t field, uint64_t length);

/*
 * A field whose length is not known yet. encode_open returns where its body starts; encode_close
 * returns how far the body then moved to make room for the length.
 */
size_t encode_open(struct buffer *out, uint32_t field);
size_t encode_close(struct buffer *out, size_t start);
/* The same, for a body with that many more bytes than the buffer holds. */
size_t encode_close_with(struct buffer *out, size_t start, uint64_t elsewhere);

/* The fields of a TensorProto that say where its payload lies. */
void encode_external_data(struct buffer *out, const char *location, uint64_t offset,
                          uint64_t length);

/* The fields of a Dimension; the shape field of a tensor type; and a whole TypeProto. */
void encode_dimension(struct buffer *out, const struct declared_dim *dim);
void encode_shape(struct buffer *out, const struct type *type);
void encode_type(struct buffer *out, uint32_t field, const struct type *type);

/* The field that holds such a value: of AttributeProto, of TensorProto and of TypeProto. */
uint32_t field_of_attr(enum attr_type type);
uint32_t field_of_storage(enum storage storage);
uint32_t field_of_kind(enum type_kind kind);
