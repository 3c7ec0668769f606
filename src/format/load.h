/* From a file, or from text in memory, to a linked model. */
#pragma once

#include "base/stamp.h"
#include "format/encoding.h"
#include "model/model.h"

/*
 * Reads a model in the encoding that its name says. With `text`, that is read in
 * place of the file. Every path consulted is added to `dependencies`. Damage goes to model->faults;
 * a file that cannot be read, or a limit, refuses the job.
 */
struct model *model_load(struct arena *arena, const char *path, const char *text,
                         size_t text_length, struct dependencies *dependencies);
/* Protobuf from a source that is already open, with its external data beside `path`. */
struct model *model_load_source(struct arena *arena, const char *path, struct source *source,
                                struct dependencies *dependencies);

/*
 * Large payloads in int32_data, int64_data and uint64_data can be counted only by reading them, so
 * loading leaves them uncounted. This reads them, and adds to model->faults where a count is wrong.
 */
void model_count_payloads(struct model *model);

/* A node's doc_string, or the value of one of its metadata_props, read on demand; else NULL. */
const char *load_node_doc(const struct model *model, const struct node *node);
const char *load_node_property(const struct model *model, const struct node *node, const char *key);
