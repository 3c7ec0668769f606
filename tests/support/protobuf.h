/* Models put together field by field, for what the text syntax cannot express. */
#pragma once

#include "format/encode.h"
#include "harness.h"

/* Some bytes of protobuf. */
struct proto {
    const char *data;
    size_t length;
};

#define RAW(literal) ((struct proto){literal, sizeof(literal) - 1})
/* Fields one after another. */
#define JOIN(...)                                                                                  \
    pb_join((struct proto[]){__VA_ARGS__},                                                         \
            sizeof((struct proto[]){__VA_ARGS__}) / sizeof(struct proto))
#define MESSAGE(number, ...) pb_nest(number, JOIN(__VA_ARGS__))

struct proto pb_join(const struct proto *parts, size_t count);
struct proto pb_nest(uint32_t number, struct proto body);
struct proto pb_int(uint32_t number, int64_t value);
struct proto pb_text(uint32_t number, const char *text);
struct proto pb_bytes(uint32_t number, const void *bytes, size_t length);
struct proto pb_entry(uint32_t number, const char *key, const char *value);

/* A tensor's name, type and dims, which `dims` gives as "2,3". */
struct proto pb_tensor(const char *name, enum dtype dtype, const char *dims);
/* The fields that put a tensor in another file. `offset` and `length` may be NULL. */
struct proto pb_external(const char *location, const char *offset, const char *length);
/* A field of a node. `values` is the fields that hold its value. */
struct proto pb_attribute(const char *name, enum attr_type type, struct proto values);
/* A model in the text syntax, compiled. */
struct proto pb_compile(const char *text);
/* Appended to a model, this adds an initializer to its graph, as protobuf merges the two. */
struct proto pb_initializer(struct proto tensor);
/* Likewise a node. */
struct proto pb_exported_node(const struct exported_node *node);

void pb_write(const char *name, struct proto bytes);
/* Writes the bytes to model.onnx and loads that. */
struct model *pb_load(struct proto bytes);
struct model *load_file(const char *name);
struct model *load_text(const char *name, const char *text, size_t length);
/* The messages of the loader's faults, a line each. */
const char *fault_lines(const struct model *model);
