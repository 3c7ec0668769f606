/* The keywords that the reader and the printer of the text syntax share. */
#pragma once

#include "model/model.h"

/* Each list ends in NULL. */
extern const char *const attr_type_words[]; /* By enum attr_type. */
extern const char *const type_kind_words[]; /* By enum type_kind; "" where there is none. */

/* Stands for an element type of 0. */
#define UNDEFINED_WORD "undefined"
