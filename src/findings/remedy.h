/* One edit that mends a finding, stated where its help is worded. `fix` carries it out. */
#pragma once

#include "ops/dtype.h"

struct value;

enum remedy_kind {
    REMEDY_SET_INT,          /* `attribute` becomes `number`. */
    REMEDY_SET_TEXT,         /* `attribute` becomes `text`. */
    REMEDY_REMOVE_ATTRIBUTE, /* `attribute` goes. */
    REMEDY_RENAME_ATTRIBUTE, /* `attribute` is called `text`. */
    REMEDY_CONVERT_INPUT, /* Input `slot` gets the type `dtype`; or the opset becomes `number`. */
    REMEDY_CONVERT_VALUE, /* The subject's value gets the type `dtype`, for all its readers. */
    REMEDY_RESHAPE_INPUT, /* Input `slot`, if stored, gets `dims`; one element is repeated. */
    REMEDY_USE_VALUE,     /* `value` stands for the subject's, which nothing defines. */
};

struct remedy {
    enum remedy_kind kind;
    const char *attribute, *text;
    int64_t number;
    uint32_t slot;
    enum dtype dtype;
    int rank;
    const int64_t *dims;
    const struct value *value;
    const char *assumption; /* What must hold for it to be right; NULL if nothing. */
};
