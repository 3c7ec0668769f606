#pragma once

#include "model/model.h"

/*
 * Sixteen hexadecimal digits that tell models apart by their nodes, their names and the first
 * elements of each initializer and constant, however the file stores them.
 */
const char *model_fingerprint(const struct model *model);
