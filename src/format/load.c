#include "format/load.h"

#include "format/load/loader.h"
#include "format/text/text.h"
#include "format/wire.h"

static struct source *open_model(struct model *model, struct dependencies *dependencies)
{
    struct source *source = source_held(dependencies, model->path);
    struct stamp stamp;

    if (source)
        return source;
    source = NEW(model->arena, struct source);
    source->path = model->path;
    source->fd = dependencies_open(dependencies, model->path, DEPENDENCY_MODEL, &stamp);
    if (source->fd < 0)
        arena_refuse(model->arena, REFUSAL_UNREADABLE, "%s", open_failure_text(source->fd));
    source->size = (uint64_t)stamp.size;
    return source;
}

static bool compile_file(struct model *model, enum encoding encoding, const struct source *file)
{
    char *text = arena_take(model->arena, file->size + 1);

    source_read(model->arena, file, 0, text, file->size);
    text[file->size] = '\0';
    return text_compile(model, encoding, text, file->size);
}

static enum encoding encoding_of_source(struct arena *arena, const struct source *source)
{
    char head[ENCODING_HEAD_BYTES];
    size_t length = MIN(source->size, sizeof head);

    /* A pipe or a buffer has no name to go by, unless its owner gave it a model's. */
    if (source->bytes && !path_may_be_model(source->path))
        return encoding_of_head(source->bytes, length);
    if (encoding_of_name(source->path) == ENCODING_BINARY)
        return ENCODING_BINARY;
    source_read(arena, source, 0, head, length);
    return encoding_of_file(source->path, head, length);
}

static enum encoding encoding_of_text(const char *path, const char *text, size_t length)
{
    enum encoding encoding = encoding_of_name(path);

    encoding = encoding ? encoding : encoding_of_head(text, length);
    return encoding ? encoding : ENCODING_TEXT;
}

/* False if the text does not compile. */
static bool find_source(struct model *model, const char *text, size_t text_length,
                        struct dependencies *dependencies)
{
    if (text)
        return text_compile(model, encoding_of_text(model->path, text, text_length), text,
                            text_length);
    model->source = open_model(model, dependencies);

    enum encoding encoding = encoding_of_source(model->arena, model->source);
    return encoding == ENCODING_BINARY || compile_file(model, encoding, model->source);
}

/* Leaves the model without a graph if the bytes are damaged. */
static void walk(struct loader *loader)
{
    const struct model unread = *loader->model;
    jmp_buf escape;

    loader->window->escape = &escape;
    if (setjmp(escape) == 0) {
        read_model(loader);
    } else {
        struct names names = loader->model->names;

        *loader->model = unread;
        loader->model->names = names;
    }
    loader->window->escape = NULL;
}

static struct loader *start_loader(struct model *model, struct dependencies *dependencies)
{
    struct arena *arena = model->arena;
    struct loader *loader = NEW(arena, struct loader);

    loader->arena = arena;
    loader->model = model;
    loader->dependencies = dependencies;
    loader->window = model->window = window_open(arena, model->source);
    loader->decoder = (struct decoder){loader->window, arena_scratch(arena), {.arena = arena}, 0};
    loader->types.keys.arena = loader->attrs.keys.arena = loader->tensor_headers.keys.arena = arena;
    loader->input_stack.arena = loader->output_stack.arena = loader->attr_stack.arena = arena;
    loader->empty = model->domain;
    return loader;
}

static const char *read_node_name(struct model *model, const struct node *node, size_t *length)
{
    struct wire_field field;

    if (!model->names_window)
        model->names_window = window_open(model->arena, model->source);
    wire_find_last(wire_over(model->names_window, node->span), BYTES_TAG(NODE_NAME), &field);
    *length = field.body.length;
    return (const char *)window_bytes(model->names_window, field.body);
}

static struct model *new_model(struct arena *arena, const char *path)
{
    struct model *model = NEW(arena, struct model);

    model->arena = model->names.arena = model->faults.arena = arena;
    model->path = path;
    model->read_node_name = read_node_name;
    model->producer_name = model->producer_version = model->domain =
        names_intern(&model->names, "", 0);
    return model;
}

static void read_source(struct model *model, struct dependencies *dependencies)
{
    struct loader *loader = start_loader(model, dependencies);

    if (model->source->size <= INT32_MAX)
        walk(loader);
    if (!model->graph) {
        damage_report(loader);
        return;
    }
    model_link(model);
    if (loader->has_long_lists)
        fetch_long_lists(model);
    storage_check(loader);
}

struct model *model_load(struct arena *arena, const char *path, const char *text,
                         size_t text_length, struct dependencies *dependencies)
{
    struct model *model = new_model(arena, path);

    if (find_source(model, text, text_length, dependencies))
        read_source(model, dependencies);
    return model;
}

struct model *model_load_source(struct arena *arena, const char *path, struct source *source,
                                struct dependencies *dependencies)
{
    struct model *model = new_model(arena, path);

    model->source = source;
    read_source(model, dependencies);
    return model;
}

/* The last occurrence of a string field, as in protobuf. */
static bool find_string(struct wire wire, uint32_t number, struct span *body)
{
    struct wire_field field;
    bool is_found = wire_find_last(wire, BYTES_TAG(number), &field);

    *body = field.body;
    return is_found;
}

static const char *copy_string(struct window *window, struct span body)
{
    return arena_strndup(window->arena, (const char *)window_bytes(window, body), body.length);
}

const char *load_node_doc(const struct model *model, const struct node *node)
{
    struct span doc;

    if (!find_string(wire_over(model->window, node->span), NODE_DOC_STRING, &doc))
        return NULL;
    return copy_string(model->window, doc);
}

const char *load_node_property(const struct model *model, const struct node *node, const char *key)
{
    struct window *window = model->window;
    struct wire wire = wire_over(window, node->span);

    for (struct wire_field field; wire_next(&wire, &field);) {
        struct wire entry = wire_over(window, field.body);
        struct span name, value = {0};

        if (field.tag != BYTES_TAG(NODE_METADATA_PROPS) || !find_string(entry, ENTRY_KEY, &name) ||
            name.length != strlen(key) || memcmp(window_bytes(window, name), key, name.length) != 0)
            continue;
        find_string(entry, ENTRY_VALUE, &value);
        return copy_string(window, value);
    }
    return NULL;
}
