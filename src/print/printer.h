/* What the parts of the text printer share. */
#pragma once

#include "base/buffer.h"
#include "dims/printer.h"
#include "format/wire.h"
#include "print/print.h"

enum { PRINT_CHUNK = 64 << 10 };

struct printer {
    FILE *out;
    const struct model *model;
    struct print_options options;
    struct window *window; /* The model's. */
    struct arena *scratch; /* Reset after each node. */
    struct dim_printer *dims;
    struct buffer remark; /* The comment that will end this line. */
    uint8_t *chunk;       /* PRINT_CHUNK bytes, for reading elements. */
    int depth;
};

/* Most texts are a mark or two, which this copies in line. */
static inline void put(struct printer *p, const char *text)
{
    while (*text)
        putc_unlocked(*text++, p->out);
}

static inline void put_int(struct printer *p, int64_t value)
{
    put(p, int_text((char[INT_TEXT_BYTES]){0}, value));
}

/* Ends the line with its remark, and indents the next. */
void put_line(struct printer *p);
PRINTF_LIKE(2) void put_remark(struct printer *p, const char *format, ...);
void put_remark_text(struct printer *p, const char *text);
void put_string(struct printer *p, const char *text, size_t length);
void put_stored_string(struct printer *p, struct span body);
/* In quotes unless it is an identifier. */
void put_name(struct printer *p, const struct name *name);
void put_word(struct printer *p, const char *text, size_t length);
bool is_identifier(const char *text, size_t length);
bool is_type_word(const char *text);

/* The fewest digits that read back exactly; with `is_brief` false, just enough, which is faster. */
void put_real(FILE *out, double value, bool is_single, bool is_brief);

/* False, with nothing printed, for a type that has no syntax. */
bool put_type(struct printer *p, const struct type *type);
/* `["key": "value", ...]` from those fields of a message. */
void put_entries(struct printer *p, struct span message, uint32_t number);
/* `type name = elements`. `name` may be NULL. */
void put_tensor(struct printer *p, const struct tensor *tensor, const struct name *name);
void put_sparse_tensor(struct printer *p, const struct sparse_tensor *sparse, bool is_named);

void put_attribute(struct printer *p, const struct attr *attr);
/* From its inputs on. */
void put_graph(struct printer *p, const struct graph *graph);
