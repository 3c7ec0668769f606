/* Text for a terminal: colour, paragraphs and tables. */
#pragma once

#include "base/arena.h"

#include <stdio.h>

enum colour { PLAIN, BOLD, FAINT, RED, YELLOW, GREEN, CYAN };

/* The text made inert, and coloured if `is_on`. NULL counts as "". */
const char *painted(struct arena *arena, bool is_on, enum colour colour, const char *text);

/* Our own prose, from `column`, wrapped and indented, with a newline at the end. */
void print_wrapped(FILE *out, const char *text, int column, int indent);

enum { TABLE_MOST_COLUMNS = 12 };

/* Start with `{.arena = arena, .align = "lrl"}`: a letter a column, for left or right. */
struct table {
    struct arena *arena;
    const char *align;
    struct table_line *first, *last;
    size_t n_rows;
    size_t widths[TABLE_MOST_COLUMNS];
};

/* A string for each column; NULL counts as "". They are copied, and made inert. */
#define TABLE_ROW(table, ...) table_row(table, (const char *const[]){__VA_ARGS__})
void table_row(struct table *table, const char *const *texts);
/* `bold_heading` is for the first row. */
void table_print(FILE *out, const struct table *table, int indent, bool bold_heading);
