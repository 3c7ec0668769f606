/* The results of the API's methods as text. render/METHOD.c has each one's. */
#pragma once

#include "render/page.h"

/*
 * Prints a method's result, and its faults on the aside. A NULL format is the method's usual one.
 * Refuses a format that the method lacks.
 */
void render_result(const struct page *page, const char *method, const char *format,
                   const cJSON *result);

/* The keys of the method's result that its renderers read as rows (base/rows.h); may be NULL. */
const char *const *render_rows_of(const char *method);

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
