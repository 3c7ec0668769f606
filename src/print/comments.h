/*
 * The comments of a text model, kept through a rewrite. Each belongs to the node or declaration on
 * its line, or else to the next one. These functions accept NULL for no comments.
 */
#pragma once

#include "model/model.h"

#include <stdio.h>

struct comments *comments_gather(const struct model *model);

/* Those before the main graph. */
void comments_print_leading(struct comments *comments, FILE *out);
/* The next one about that declaration, or about the node with that first output; else NULL. */
const char *comments_take(struct comments *comments, const struct graph *graph,
                          const struct name *name, bool is_node);
/* Those that were not taken. */
void comments_print_rest(struct comments *comments, FILE *out);
