/* Lowering an edit to protobuf. What did not change is copied, and so are unknown fields. */
#pragma once

#include "edit/state.h"

struct writer {
    struct edit *edit;
    struct window *window;
    struct pieces *out;
    struct buffer *bytes; /* Those of `out`. */
};

#define FIELD(number) (UINT32_C(1) << (number))

/* Whether it is a string, a message or a packed list with one of those numbers. */
static inline bool field_is_in(const struct wire_field *field, uint32_t numbers)
{
    return field_type(field) == WIRE_BYTES && field_number(field) < 32 &&
           numbers & FIELD(field_number(field));
}

void copy_field(struct writer *writer, const struct wire_field *field);
/* A message as it is, as that field. */
void copy_message(struct writer *writer, uint32_t number, struct span body);
/* The fields of a message for which field_is_in does not hold. */
void copy_others(struct writer *writer, struct span message, uint32_t numbers);

void write_declaration(struct writer *writer, uint32_t number, const struct listing *listing,
                       const struct name *name);
/* `name` may be NULL. */
void write_tensor(struct writer *writer, uint32_t number, const struct tensor *tensor,
                  const struct name *name);
void write_sparse_tensor(struct writer *writer, uint32_t number, const struct sparse_tensor *sparse,
                         const struct name *name);
void write_attr(struct writer *writer, uint32_t number, const struct attr *attr);
void write_graph(struct writer *writer, uint32_t number, const struct graph *graph,
                 struct wire old);
