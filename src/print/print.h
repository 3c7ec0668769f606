/* A model as text: in ONNX's text syntax, in protobuf's, or in JSON. */
#pragma once

#include "format/encoding.h"
#include "shapes/inference.h"

#include <stdio.h>

/* A tensor of more elements than this is large. */
enum { PRINT_MOST_ELEMENTS = 16 };

enum print_purpose {
    PRINT_TO_READ,    /* Large tensors are left out. */
    PRINT_TO_CONVERT, /* Every element is there, external ones too, for onnx.parser to read. */
    PRINT_TO_REWRITE, /* A text model stays as it was, even where onnx.parser has no syntax. */
};

struct print_options {
    enum print_purpose purpose;
    /* The syntax has no escapes, so control characters are either kept or made visible. */
    bool keeps_controls;
    const struct inference *inference; /* Optional: shown in comments. */
    struct comments *comments;         /* Optional: see print/comments.h. */
};

void print_text(FILE *out, const struct model *model, struct print_options options);
void print_pbtxt(FILE *out, const struct model *model, bool with_weights);
/* As protobuf spells a message in JSON, with every element. */
void print_json(FILE *out, const struct model *model);

/* The names of the fields in the model that a text in that form cannot hold; NULL for none. */
const char *print_omissions(const struct model *model, enum encoding encoding);
