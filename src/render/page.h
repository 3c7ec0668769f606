/* Where text goes and how it looks. */
#pragma once

#include "base/json.h"
#include "base/stamp.h"
#include "base/terminal.h"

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
    FILE *aside;    /* For faults and remarks that are no part of the result. NULL for `out`. */
    int *out_error; /* With `aside`: gets the errno of a failure to flush `out`. */
    bool aside_colour;
    const char *remark_prefix;
    const char *path; /* The model's, as the user gave it. */
    const struct held_file *held;
    const cJSON *params; /* Those that gave the result. */
    bool shows_all;      /* Nothing is folded or cut short. */
    enum view view;
};

/* As painted does, if the page has colour. */
const char *paint(const struct page *page, enum colour colour, const char *text);

/* The text as it is, so it must be inert already. */
void print_line(const struct page *page, const char *text);
void print_heading(const struct page *page, const char *text);
/* The page, with its aside as `out`. Flushes first, in case both streams go to one place. */
struct page page_aside(const struct page *page);
/* A line on the aside. */
void print_remark(const struct page *page, const char *text);
