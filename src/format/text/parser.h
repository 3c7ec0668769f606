/* What the parts of the text parser share. Each parse_ function appends fields to `out`. */
#pragma once

#include "format/encode.h"
#include "format/text/map.h"
#include "format/text/scan.h"

struct parser {
    struct scanner in;
    struct buffer out;
    struct text_map *map;
    struct model *model;
    struct names params;
    int graph_depth;
};

/* Starts a field whose text starts at `from`, and returns its mark. */
uint32_t parser_open(struct parser *p, uint32_t field, struct position from);
/* Ends it at the last token read. */
void parser_close(struct parser *p, uint32_t mark);
void parser_emit(struct parser *p, uint32_t field, struct slice text);
/* `["key": "value", ...]` */
void parse_entries(struct parser *p, uint32_t field);

void parse_graph(struct parser *p, uint32_t field);
/* From its name on. */
void parse_function(struct parser *p);

/* Whether the next word starts a type, though it may also be a name. */
bool parser_sees_type(const struct parser *p);
const struct type *parse_type(struct parser *p);
/* The elements of a dense or sparse tensor whose type and name, begun at `head`, have been read. */
void parse_tensor(struct parser *p, uint32_t field, const struct scanner *head,
                  const struct type *type, struct slice name);

void parse_attribute(struct parser *p, uint32_t field);
