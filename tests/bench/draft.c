#include "draft.h"

#include "base/hash.h"
#include "format/text/text.h"

#include <err.h>
#include <stdio.h>

struct draft draft_start(struct arena *arena, const char *path, int seed)
{
    const struct buffer empty = {.arena = arena};

    return (struct draft){arena, path, seed, empty, empty, empty};
}

const char *draft_name(struct draft *draft, int layer, const char *name)
{
    return arena_printf(draft->arena, "/model/layers.%d/%s_output_0", layer, name);
}

void draft_layer(struct draft *draft, int layer, const char *pattern)
{
    for (const char *at = pattern; *at; at++) {
        if (*at == '#' || *at == '%') {
            buffer_printf(&draft->text, "%d", *at == '#' ? draft->seed : layer);
        } else if (*at == '$' || *at == '^') {
            size_t length = strspn(at + 1, "abcdefghijklmnopqrstuvwxyz_0123456789");
            const char *name = arena_strndup(draft->arena, at + 1, length);

            if (at == pattern || at[-1] == '\n')
                buffer_printf(&draft->text, "[\"/model/layers.%d/%s\"] ", layer, name);
            buffer_printf(&draft->text, "\"%s\"", draft_name(draft, layer - (*at == '^'), name));
            at += length;
        } else {
            buffer_append(&draft->text, at, 1);
        }
    }
}

static void append_elements(struct buffer *out, uint64_t state, int64_t count, bool as_halves)
{
    for (int64_t i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;

        uint32_t bits = (uint32_t)(state >> 32);
        float real = (float)(int32_t)bits * 0x1p-35F;
        if (as_halves)
            encode_varint(out, (bits & 0x8fff) | 0x2000);
        else
            buffer_append(out, &real, sizeof real);
    }
}

static void encode_entry(struct buffer *out, const char *key, const char *value)
{
    size_t start = encode_open(out, TENSOR_EXTERNAL_DATA);

    encode_string(out, ENTRY_KEY, key);
    encode_string(out, ENTRY_VALUE, value);
    encode_close(out, start);
}

static const char *data_path(const struct draft *draft)
{
    return arena_printf(draft->arena, "%s.data", draft->path);
}

static void encode_tensor(struct draft *draft, uint32_t field, const char *name,
                          struct weight weight)
{
    struct buffer *out = &draft->fields;
    bool as_halves = weight.storage == STORAGE_INT32;
    int64_t count = weight.dims[0] * MAX(weight.dims[1], 1);
    uint64_t state = hash_bytes(name, strlen(name), (uint64_t)draft->seed);
    size_t tensor = encode_open(out, field);

    for (int i = 0; i < 2 && weight.dims[i]; i++)
        encode_int(out, TENSOR_DIMS, weight.dims[i]);
    encode_int(out, TENSOR_DATA_TYPE, as_halves ? DTYPE_FLOAT16 : DTYPE_FLOAT);
    encode_string(out, TENSOR_NAME, name);
    if (weight.storage == STORAGE_EXTERNAL) {
        encode_entry(out, "location", data_path(draft));
        encode_entry(out, "offset", arena_printf(draft->arena, "%zu", draft->data.length));
        encode_entry(out, "length", arena_printf(draft->arena, "%" PRId64, 4 * count));
        encode_int(out, TENSOR_DATA_LOCATION, 1);
        append_elements(&draft->data, state, count, false);
    } else {
        size_t payload = encode_open(out, field_of_storage(weight.storage));

        append_elements(out, state, count, as_halves);
        encode_close(out, payload);
    }
    encode_close(out, tensor);
}

void draft_weight(struct draft *draft, const char *name, struct weight weight)
{
    struct buffer *out = &draft->fields;

    if (!weight.is_constant_node) {
        encode_tensor(draft, GRAPH_INITIALIZER, name, weight);
        return;
    }

    size_t node = encode_open(out, GRAPH_NODE);
    encode_string(out, NODE_OUTPUT, name);
    encode_string(out, NODE_OP_TYPE, "Constant");

    size_t attribute = encode_open(out, NODE_ATTRIBUTE);
    encode_string(out, ATTRIBUTE_NAME, "value");
    encode_tensor(draft, ATTRIBUTE_T, name, weight);
    encode_int(out, ATTRIBUTE_TYPE, ATTR_TENSOR);
    encode_close(out, attribute);
    encode_close(out, node);
}

static void write_parts(const char *path, const struct buffer *parts, size_t count)
{
    FILE *file = fopen(path, "we");

    for (size_t i = 0; file && i < count; i++)
        if (parts[i].length)
            fwrite(parts[i].data, 1, parts[i].length, file);
    if (!file || ferror(file) || fclose(file) != 0)
        err(1, "%s", path);
}

/* Protobuf merges the two graph fields that this writes. */
void draft_finish(struct draft *draft)
{
    struct model model = {.arena = draft->arena, .names.arena = draft->arena};
    struct buffer header = {.arena = draft->arena};

    if (!text_compile(&model, ENCODING_TEXT, buffer_text(&draft->text), draft->text.length))
        errx(1, "%s: %s", draft->path, model.faults.items[0]->message);
    encode_int(&header, MODEL_IR_VERSION, 10);
    encode_header(&header, MODEL_GRAPH, draft->fields.length);

    const struct buffer parts[] = {
        header, draft->fields, {.data = (char *)model.source->bytes, .length = model.source->size}};
    write_parts(draft->path, parts, ARRAY_LEN(parts));
    if (draft->data.length)
        write_parts(data_path(draft), &draft->data, 1);
}
