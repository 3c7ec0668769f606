/* Reading an attribute's list of numbers or strings, whether it is in memory or in the file. */
#pragma once

#include "base/buffer.h"
#include "format/wire.h"
#include "model/model.h"

/* In bytes. The loader only counts the entries of a longer one. */
enum { LONG_ATTRIBUTE = 64 << 10 };
/* How many entries to take at a time, where any number would do. */
enum { ENTRIES_AT_ONCE = 4096 };

struct entries_reader {
    const struct attr *attr;
    uint32_t done;
    struct wire fields; /* Those yet to come, */
    struct span packed; /* and the rest of the current one. */
    struct buffer entries;
    struct names strings;
};

/* What it reads is kept in `arena`. */
struct entries_reader entries_open(struct arena *arena, const struct model *model,
                                   const struct attr *attr);
/*
 * The attribute with only its next entries, as many as are left up to `most`. They last until the
 * next call, and their strings need not be among the model's names.
 */
struct attr entries_next(struct entries_reader *reader, uint32_t most);
/* The attribute with all its entries: itself, or else a copy in `arena`. */
const struct attr *entries_whole(struct arena *arena, const struct model *model,
                                 const struct attr *attr);

/* For the loader. */

/* The type of list that a field of an attribute is part of; else ATTR_NONE. */
static inline enum attr_type list_of_field(const struct wire_field *field)
{
    switch (field->tag) {
    case WIRE_TAG(ATTRIBUTE_INTS, WIRE_VARINT):
    case BYTES_TAG(ATTRIBUTE_INTS):
        return ATTR_INTS;
    case WIRE_TAG(ATTRIBUTE_FLOATS, WIRE_FIXED32):
    case BYTES_TAG(ATTRIBUTE_FLOATS):
        return ATTR_FLOATS;
    case BYTES_TAG(ATTRIBUTE_STRINGS):
        return ATTR_STRINGS;
    default:
        return ATTR_NONE;
    }
}

/* Checks and counts those of a list's field, and of any like it that it takes off the wire. */
uint32_t entries_count(struct wire *wire, const struct wire_field *field);
/* Reads into memory the list of an attribute whose type, count and span are set. */
void entries_fetch(struct model *model, struct attr *attr);
