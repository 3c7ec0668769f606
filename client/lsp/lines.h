/*
 * The text of an editor's buffer, and positions in it. The protocol counts from 0, in UTF-16 units;
 * the engine counts from 1, in characters.
 */
#pragma once

#include "base/json.h"

/* A zeroed one holds nothing until lines_edit replaces it whole. */
struct lines {
    char *text;
    size_t length;
    size_t *starts;
    size_t count;
    bool has_pairs; /* Some character takes two units. */
};

/* Puts `text` in place of the protocol's `range`, or with NULL of everything. */
void lines_edit(struct lines *lines, const cJSON *range, const char *text);
void lines_free(struct lines *lines);

/* From 0. The text goes on past the line's ending. NULL if there is no such line. */
const char *lines_at(const struct lines *lines, int64_t line);

struct lsp_position {
    int64_t line, character;
};

struct lsp_range {
    struct lsp_position start, end;
};

struct lsp_position position_from_json(const cJSON *position);
bool position_precedes(struct lsp_position a, struct lsp_position b);
void json_add_position(cJSON *parent, const char *key, struct lsp_position position);
void json_add_lsp_range(cJSON *parent, const char *key, struct lsp_range range);

/* One of the engine's ranges within these lines. NULL gives the start of the text. */
struct lsp_range lines_range(const struct lines *lines, const cJSON *range);
/* All of a line but the space before it. */
struct lsp_range line_range(const char *line, int64_t number);
