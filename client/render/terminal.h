/* Colour, paragraphs and tables. */
#pragma once

#include "base/arena.h"

enum colour { PLAIN, BOLD, FAINT, RED, YELLOW, GREEN, CYAN };

/* The text made inert, and coloured if `is_on`. NULL counts as "". */
const char *painted(struct arena *arena, bool is_on, enum colour colour, const char *text);

/* Our own prose, from `column`, wrapped and indented, with a newline at the end. */
void print_wrapped(const char *text, int column, int indent);

/* Start with `{.arena = arena, .align = "lrl"}`: a letter a column, for left or right. */
struct table {
    struct arena *arena;
    const char *align;
    const char **cells;
    size_t n_cells;
};

/* A string for each column; NULL counts as "". They are made inert here. */
#define TABLE_ROW(table, ...) table_row(table, (const char *const[]){__VA_ARGS__})
void table_row(struct table *table, const char *const *cells);
/* To standard output. `bold_heading` is for the first row. */
void table_print(const struct table *table, int indent, bool bold_heading);
