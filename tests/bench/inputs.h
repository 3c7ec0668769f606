/* The generated inputs of the benchmark of commands. */
#pragma once

#include "draft.h"

enum input_form {
    FORM_PROTOBUF,
    FORM_TEXT,
    FORM_DIRECTORY, /* Of `size` models. */
};

struct input {
    const char *name;
    const char *description; /* Follows the size: "nodes in a chain". */
    int size;                /* The larger of the two. */
    void (*write)(struct draft *draft, int size);
    enum input_form form;
    bool has_errors;
};

/* An entry without a name ends it. */
extern const struct input inputs[];

/* In the working directory. Seeds 0 and 1 give two models to compare. */
const char *input_path(struct arena *arena, const struct input *input, int size, int seed);
/* One model within that path, if it is a directory. */
const char *input_member(struct arena *arena, const char *directory, int index);
void input_generate(struct arena *arena, const struct input *input, int size, int seed);
