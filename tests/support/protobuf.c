#include "protobuf.h"

#include "format/load.h"

#include <stdlib.h>

static struct proto proto_of(const struct buffer *buffer)
{
    return (struct proto){buffer_text(buffer), buffer->length};
}

struct proto pb_join(const struct proto *parts, size_t count)
{
    struct buffer out = {.arena = test_arena()};

    for (size_t i = 0; i < count; i++)
        buffer_append(&out, parts[i].data, parts[i].length);
    return proto_of(&out);
}

struct proto pb_bytes(uint32_t number, const void *bytes, size_t length)
{
    struct buffer out = {.arena = test_arena()};

    encode_bytes(&out, number, bytes, length);
    return proto_of(&out);
}

struct proto pb_nest(uint32_t number, struct proto body)
{
    return pb_bytes(number, body.data, body.length);
}

struct proto pb_int(uint32_t number, int64_t value)
{
    struct buffer out = {.arena = test_arena()};

    encode_int(&out, number, value);
    return proto_of(&out);
}

struct proto pb_text(uint32_t number, const char *text)
{
    return text ? pb_bytes(number, text, strlen(text)) : RAW("");
}

struct proto pb_entry(uint32_t number, const char *key, const char *value)
{
    return value ? MESSAGE(number, pb_text(ENTRY_KEY, key), pb_text(ENTRY_VALUE, value)) : RAW("");
}

struct proto pb_tensor(const char *name, enum dtype dtype, const char *dims)
{
    struct proto fields = RAW("");

    for (char *end; *dims; dims = end + (*end == ','))
        fields = JOIN(fields, pb_int(TENSOR_DIMS, strtoll(dims, &end, 10)));
    return JOIN(fields, pb_int(TENSOR_DATA_TYPE, dtype), pb_text(TENSOR_NAME, name));
}

struct proto pb_external(const char *location, const char *offset, const char *length)
{
    return JOIN(pb_entry(TENSOR_EXTERNAL_DATA, "location", location),
                pb_entry(TENSOR_EXTERNAL_DATA, "offset", offset),
                pb_entry(TENSOR_EXTERNAL_DATA, "length", length), pb_int(TENSOR_DATA_LOCATION, 1));
}

struct proto pb_attribute(const char *name, enum attr_type type, struct proto values)
{
    return MESSAGE(NODE_ATTRIBUTE, pb_text(ATTRIBUTE_NAME, name), values,
                   pb_int(ATTRIBUTE_TYPE, type));
}

struct proto pb_initializer(struct proto tensor)
{
    return pb_nest(MODEL_GRAPH, pb_nest(GRAPH_INITIALIZER, tensor));
}

void pb_write(const char *name, struct proto bytes)
{
    write_bytes(name, bytes.data, bytes.length);
}

struct model *load_text(const char *name, const char *text, size_t length)
{
    struct dependencies *dependencies = NEW(test_arena(), struct dependencies);

    dependencies->arena = test_arena();
    return model_load(test_arena(), name, text, length, dependencies);
}

struct model *load_file(const char *name)
{
    return load_text(name, NULL, 0);
}

struct model *pb_load(struct proto bytes)
{
    pb_write("model.onnx", bytes);
    return load_file("model.onnx");
}

const char *fault_lines(const struct model *model)
{
    struct buffer lines = {.arena = test_arena()};

    for (size_t i = 0; i < model->faults.count; i++)
        buffer_printf(&lines, "%s%s", i ? "\n" : "", model->faults.items[i]->message);
    return buffer_text(&lines);
}
