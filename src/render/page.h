/* Where text goes and how it looks: colour, paragraphs and tables. */
#pragma once

#include "base/json.h"
#include "base/stamp.h"

#include <stdio.h>

/* Which table of a profile to show. */
enum view { VIEW_OVERVIEW, VIEW_NODE, VIEW_OP, VIEW_MODULE };
/* For `--by` and `--format`, which may be NULL. Refuses an unknown name. */
enum view view_named(struct arena *arena, const char *name, const char *format);

/* Only `arena` and `out` must be set. Whoever opened the streams checks them for errors. */
struct page {
    struct arena *arena;
    FILE *out;
    bool colour;
    FILE *aside;        /* For faults and remarks that are no part of the result. NULL for `out`. */
    int (*flush)(void); /* With `aside`: keeps the order where both streams go to one place. */
    bool aside_colour;
    const char *remark_prefix;
    const char *path; /* The model's, as the user gave it. */
    const struct held_file *held;
    const cJSON *params; /* Those that gave the result. */
    bool shows_all;      /* Nothing is folded or cut short. */
    enum view view;
};

enum colour { PLAIN, BOLD, FAINT, RED, YELLOW, GREEN, CYAN };

/* The text made inert, and coloured if `is_on`. NULL counts as "". */
const char *painted(struct arena *arena, bool is_on, enum colour colour, const char *text);
const char *paint(const struct page *page, enum colour colour, const char *text);

/* The text as it is, so it must be inert already. */
void print_line(const struct page *page, const char *text);
void print_heading(const struct page *page, const char *text);
/* The page, with its aside as `out`. */
struct page page_aside(const struct page *page);
/* A line on the aside. */
void print_remark(const struct page *page, const char *text);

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
