/* Random edits, after which a graph whose names were in order must have them in order still. */
#pragma once

#include "mutate.h"

/* Edits the protobuf and loads the result. Returns what is wrong with that, or NULL. */
const char *scramble(struct dice *dice, const void *bytes, size_t length);
