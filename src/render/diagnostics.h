/* Diagnostics for people to read. */
#pragma once

#include "render/page.h"

/* The `diagnostics` of a result, if it has any. Each ends in a blank line. */
void render_diagnostics(const struct page *page, const cJSON *result);
/* The same on the aside, for a result whose subject is something else. */
void render_faults(const struct page *page, const cJSON *result);
