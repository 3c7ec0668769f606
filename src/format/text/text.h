/*
 * Models written as text. Text is compiled to protobuf bytes, which the one loader then reads; a
 * map leads from those bytes back to the text.
 */
#pragma once

#include "format/encoding.h"
#include "model/model.h"

/* From 1; columns count characters; the end is just past the last one. */
struct text_range {
    uint32_t line, column, end_line, end_column;
};

/*
 * Sets model->source (in memory) and model->text. On bad syntax it adds a FAULT_TEXT_SYNTAX to
 * model->faults, with a span that text_locate understands, and returns false.
 */
bool text_compile(struct model *model, enum encoding encoding, const char *text, size_t length);

/* Where the message with that span was written. False if the map has no such span. */
bool text_locate(const struct text_map *map, struct span span, struct text_range *range);
/* Where one of a node's input or output names was written. */
bool text_locate_operand(const struct text_map *map, const struct node *node, bool is_output,
                         uint32_t slot, struct text_range *range);
/* Where its operator was, with any domain and overload. */
bool text_locate_operator(const struct text_map *map, const struct node *node,
                          struct text_range *range);
/* Whether a tensor's elements were written as "...". `map` may be NULL. */
bool text_is_elided(const struct text_map *map, struct span tensor);
