#include "format/origin.h"

#include "base/buffer.h"
#include "format/load.h"

#include <stdlib.h>

#define DIGITS "0123456789"

/* A project may well live in a directory called torch, so the name alone is not enough. */
static bool is_library_frame(struct arena *arena, const char *file)
{
    static const char *const marks[] = {"-packages/torch/", "/torch/nn/",  "/torch/_",
                                        "/torch/onnx/",     "/torch/jit/", "/torch/fx/",
                                        "/torch/export/",   "/torch/ao/",  "/torch/functional.py"};
    char *path = arena_printf(arena, "/%s", file);

    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    for (size_t i = 0; i < ARRAY_LEN(marks); i++)
        if (strstr(path, marks[i]))
            return true;
    return !*file || *file == '<';
}

static bool take_frame(struct arena *arena, const char *file, const char *file_end,
                       const char *number, struct origin *origin)
{
    enum { MOST_DIGITS = 9 };
    size_t n_digits = strspn(number, DIGITS);

    file = arena_strndup(arena, file, (size_t)(file_end - file));
    if (!n_digits || n_digits > MOST_DIGITS || *number == '0' || is_library_frame(arena, file))
        return false;
    *origin = (struct origin){.file = file, .line = strtol(number, NULL, 10)};
    return true;
}

/* `File "PATH", line N`, with or without `, in FUNCTION`. */
static bool read_python_frame(struct arena *arena, const char *line, struct origin *origin)
{
    const char *end = strstr(line, "\", line ");

    return starts_with(line, "File \"") && end && end >= line + 6 &&
           take_frame(arena, line + 6, end, end + 8, origin);
}

/* `PATH(N): FUNCTION`, where the path may hold parentheses too. */
static bool read_traced_frame(struct arena *arena, const char *line, struct origin *origin)
{
    const char *open = strrchr(line, '(');

    return open && starts_with(open + 1 + strspn(open + 1, DIGITS), "): ") &&
           take_frame(arena, line, open, open + 1, origin);
}

/* The next line that is not blank, without the space around it; NULL at the end. */
static const char *next_line(struct arena *arena, const char **text)
{
    const char *start = *text + strspn(*text, " \t\r\n");
    size_t length = strcspn(start, "\r\n");

    *text = start + length;
    while (length && (start[length - 1] == ' ' || start[length - 1] == '\t'))
        length--;
    return length ? arena_strndup(arena, start, length) : NULL;
}

/* The dynamo exporter: outermost first, each frame followed by its code. */
static bool read_traceback(struct arena *arena, const char *text, struct origin *origin)
{
    bool found = false, wants_code = false;

    for (const char *line; (line = next_line(arena, &text));) {
        bool is_frame = starts_with(line, "File \"");

        if (wants_code && !is_frame)
            origin->code = line;
        wants_code = is_frame && read_python_frame(arena, line, origin);
        found |= wants_code;
    }
    return found;
}

/* The TorchScript exporter: a trace, innermost first, or one frame with a marked excerpt. */
static bool read_doc_string(struct arena *arena, const char *text, struct origin *origin)
{
    bool is_scripted = false;

    for (const char *line, *above = NULL; (line = next_line(arena, &text)); above = line) {
        if (is_scripted && strstr(line, "<--- HERE")) {
            origin->code = above;
            break;
        }
        if (!is_scripted && read_traced_frame(arena, line, origin))
            return true;
        is_scripted = is_scripted || read_python_frame(arena, line, origin);
    }
    return is_scripted;
}

/* The next string of a Python list, which has it in double quotes if it holds an apostrophe. */
static const char *next_string(struct arena *arena, const char **list)
{
    struct buffer text = {.arena = arena};
    const char *quote = strpbrk(*list, "'\""), *at = quote;

    while (at && *++at != *quote) {
        at += at[0] == '\\' && at[1] && strchr("\\'\"", at[1]);
        if (!*at)
            return NULL;
        buffer_append(&text, at, 1);
    }
    *list = at ? at + 1 : "";
    return at ? buffer_text(&text) : NULL;
}

/* The second-to-last of a Python list such as ['', 'layers', 'layers.0', 'conv2d']. */
static const char *module_of_scopes(struct arena *arena, const char *list)
{
    const char *previous = NULL, *last = NULL;

    for (const char *next; (next = next_string(arena, &list)); last = next)
        previous = last;
    /* The exporter writes this placeholder for a node that it made outside any module. */
    return previous && *previous && !starts_with(previous, "_empty_nn_module_stack") ? previous
                                                                                     : NULL;
}

/* "/layers/layers.0/conv/Conv" gives "layers.0.conv": an item repeats its container's name. */
static const char *module_of_name(struct arena *arena, const char *name)
{
    struct buffer module = {.arena = arena};
    const char *outer = NULL;
    size_t n_outer = 0;

    if (*name++ != '/')
        return NULL;
    for (size_t length; name[length = strcspn(name, "/")]; name += length + 1) {
        if (outer && length > n_outer && !memcmp(name, outer, n_outer) && name[n_outer] == '.') {
            buffer_append(&module, name + n_outer, length - n_outer);
        } else {
            buffer_append(&module, ".", module.length > 0);
            buffer_append(&module, name, length);
        }
        outer = name;
        n_outer = length;
    }
    return module.length ? buffer_text(&module) : NULL;
}

static const char *recorded_module(struct arena *arena, const struct model *model,
                                   const struct node *node, const char *name)
{
    const char *module = module_of_name(arena, name);
    const char *scopes =
        module ? NULL : load_node_property(model, node, "pkg.torch.onnx.name_scopes");

    return scopes ? module_of_scopes(arena, scopes) : module;
}

const char *node_module(const struct model *model, const struct node *node)
{
    return recorded_module(model->arena, model, node, node_name(node)->text);
}

bool node_origin(const struct model *model, const struct node *node, struct origin *origin)
{
    const char *trace = load_node_property(model, node, "pkg.torch.onnx.stack_trace");
    const char *doc = trace ? NULL : load_node_doc(model, node);

    if (trace ? !read_traceback(model->arena, trace, origin)
              : !doc || !read_doc_string(model->arena, doc, origin))
        return false;
    origin->module = node_module(model, node);
    return true;
}

/* An optimiser that fuses nodes drops their origin, but "stem.conv.weight" still tells it. */
static const char *module_of_weights(struct arena *arena, const struct node *node)
{
    for (uint32_t i = 0; i < node->n_inputs; i++) {
        const struct value *input = node->inputs[i];
        const char *dot =
            input && input->extra->initializer ? strrchr(input->name->text, '.') : NULL;
        if (dot && word_index(WORDS(".weight", ".bias"), dot) >= 0)
            return arena_strndup(arena, input->name->text, (size_t)(dot - input->name->text));
    }
    return NULL;
}

const char *node_likely_module(struct module_finder *finder, const struct node *node,
                               const char *name)
{
    struct arena *arena = finder->scratch;
    const char *slash = strrchr(name, '/');
    size_t length = slash ? (size_t)(slash - name) : 0;

    if (finder->module && length == finder->scope_length && !memcmp(name, finder->scope, length))
        return finder->module;
    arena_reset(arena);
    *finder = (struct module_finder){arena, module_of_name(arena, name),
                                     arena_strndup(arena, name, length), length};

    const char *module =
        finder->module ? finder->module : recorded_module(arena, node->graph->model, node, "");
    return module ? module : module_of_weights(arena, node);
}
