/* The results of the API's methods as text. render/METHOD.c has each one's. */
#pragma once

#include "render/page.h"

#include <limits.h>

/*
 * Prints a method's result, and its faults on the aside. A NULL format is the method's usual one.
 * Refuses a format that the method lacks.
 */
void render_result(const struct page *page, const char *method, const char *format,
                   const cJSON *result);

void render_check(const struct page *page, const cJSON *result);
/* A configuration with the contract that a result of `info` meets. */
void render_contract(const struct page *page, const cJSON *result);
void render_diff(const struct page *page, const cJSON *result);
void render_explain(const struct page *page, const cJSON *rule);
void render_fix(const struct page *page, const cJSON *result);
/* In Graphviz's language. */
void render_graph(const struct page *page, const cJSON *result);
void render_info(const struct page *page, const cJSON *result);
void render_profile(const struct page *page, const cJSON *result);
void render_profile_csv(const struct page *page, const cJSON *result);
void render_rules(const struct page *page, const cJSON *result);
void render_rules_markdown(const struct page *page, const cJSON *result);
void render_shapes(const struct page *page, const cJSON *result);
void render_sizes(const struct page *page, const cJSON *result);

/* Of several results of `check`. */
struct totals {
    int64_t files, failures, errors, warnings, notes, fixable, baselined;

    /* What configurations left out. The paths are the first that were seen, or empty. */
    char config[PATH_MAX], foreign_config[PATH_MAX];
    bool has_more_configs, skips_weights;
    int64_t rules_off, suppressed;
};

void totals_add(struct totals *totals, const cJSON *file);
/* A line that names the configuration, if it left something out or was passed over. */
void render_omissions(const struct page *page, const struct totals *totals);
/* The end of a check: render_omissions, and the last line. It names the page's path, if it has one,
 * and otherwise counts files. */
void render_totals(const struct page *page, const struct totals *totals);
