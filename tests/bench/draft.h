/* A model being generated. Failures end the process. */
#pragma once

#include "format/encode.h"

#define DRAFT_HEADER "<ir_version: 10, opset_import: [\"\" : 18, \"local\" : 1]>\n"

struct draft {
    struct arena *arena;
    const char *path;
    int seed;             /* Two drafts with different seeds differ a little, for diff. */
    struct buffer text;   /* In the text syntax. */
    struct buffer fields; /* Of GraphProto, for what the syntax cannot say. They go first. */
    struct buffer data;   /* External data. */
};

struct draft draft_start(struct arena *arena, const char *path, int seed);

/*
 * Appends text in which $name is a tensor of that layer, and ^name one of the layer before, named
 * at an exporter's length. A line that starts with $name is a node, and gets a name too. # is the
 * seed, and % the layer's number.
 */
void draft_layer(struct draft *draft, int layer, const char *pattern);
/* What $name becomes. */
const char *draft_name(struct draft *draft, int layer, const char *name);

struct weight {
    int64_t dims[2];      /* A vector has 0 for the second. */
    enum storage storage; /* STORAGE_INT32 holds float16, and the others hold float. */
    bool is_constant_node;
};

/* Random numbers of the size that training leaves. */
void draft_weight(struct draft *draft, const char *name, struct weight weight);

/* Writes protobuf to the path, and any external data beside it. */
void draft_finish(struct draft *draft);
