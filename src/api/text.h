/* A result in the form that the options of onnxlint_text ask for. */
#pragma once

#include "render/page.h"

/* `page` has the streams and the question; the options give the rest. A mistake refuses. */
void text_write(struct page page, const char *method, const cJSON *result, const cJSON *options);
