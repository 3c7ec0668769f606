/* The line of Python that made a node, as PyTorch's exporters record it. */
#pragma once

#include "model/model.h"

struct origin {
    const char *file; /* As on the exporting machine. */
    int64_t line;
    const char *code;   /* What the line said, without its indent; NULL if not recorded. */
    const char *module; /* Such as "neck.up1"; NULL for the root module. */
};

/* The innermost frame outside PyTorch itself. Reads the file. False if there is none. */
bool node_origin(const struct model *model, const struct node *node, struct origin *origin);
/* The module alone, which node names give even without a stack trace. NULL if unknown. */
const char *node_module(const struct model *model, const struct node *node);

/* Remembers the last scope that a name gave, as the next mostly has it too. Set `scratch`. */
struct module_finder {
    struct arena *scratch;
    const char *module, *scope;
    size_t scope_length;
};

/*
 * node_module, or failing that the module that its weights are named after. `name` is the node's.
 * The text lasts until the next call.
 */
const char *node_likely_module(struct module_finder *finder, const struct node *node,
                               const char *name);
