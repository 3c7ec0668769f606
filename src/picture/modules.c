#include "picture/modules.h"

#include "base/hash.h"
#include "format/origin.h"

enum { MOST_DEPTH = 12, LONGEST_LOOSE_RUN = 3, LONGEST_PERIOD = 400, SHORTEST_PERIOD = 4 };

struct builder {
    struct arena *arena;
    struct modules tree;
    struct names paths;
    struct module **by_path;
    size_t n_paths;
};

static bool carries_values(const bool *is_reached, const struct value *value)
{
    return value && (value->producer ? is_reached[value->producer->id] : !value_is_stored(value));
}

static const struct node **reached_nodes(const struct picture *picture, uint32_t *count)
{
    const struct graph *graph = picture->model->graph;
    const struct node **nodes = NEW_ARRAY(picture->arena, const struct node *, graph->n_nodes);
    bool *is_reached = NEW_ARRAY(picture->arena, bool, picture->model->n_nodes);

    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct node *node = graph->order[i];
        bool is_kept = findings_at(&picture->at_node, node->id)->count;

        is_reached[node->id] = node_has_subgraph(node) || node_has(node, OP_RANDOM);
        for (uint32_t slot = 0; slot < node->n_inputs && !node_has(node, OP_READS_SHAPE); slot++)
            is_reached[node->id] |= carries_values(is_reached, node->inputs[slot]);
        for (uint32_t slot = 0; slot < node->n_outputs; slot++)
            is_kept |= node->outputs[slot] && node->outputs[slot]->is_returned;
        if (is_kept || is_reached[node->id])
            nodes[(*count)++] = node;
    }
    return nodes;
}

/* Equal for nodes that are drawn alike: the operator, and the shapes of its weights. */
static uint64_t likeness(const struct node *node)
{
    uint64_t hash = node->op->type->id;

    for (uint32_t slot = 0; slot < node->n_inputs; slot++) {
        const struct tensor *weight = value_tensor(node->inputs[slot]);

        if (weight && weight->rank > 1)
            hash = hash_bytes(weight->dims, (size_t)weight->rank * sizeof *weight->dims, hash);
    }
    return hash;
}

/* Where nothing names the modules, the longest stretch that repeats itself gives the layers. */
static void name_layers(struct arena *arena, const struct node **nodes, const char **paths,
                        uint32_t count)
{
    uint64_t *hashes = NEW_ARRAY(arena, uint64_t, count);
    uint32_t start = 0, length = 0, period = 1;

    for (uint32_t i = 0; i < count; i++)
        hashes[i] = likeness(nodes[i]);
    for (uint32_t p = SHORTEST_PERIOD; p <= MIN(LONGEST_PERIOD, count / 2); p++) {
        arena_poll(arena);
        for (uint32_t i = p, run = 0; i < count; i++) {
            run = hashes[i] == hashes[i - p] ? run + 1 : 0;
            if (run >= p && (run + p) / p * p > length + (period < p ? period : 0)) {
                start = i + 1 - run - p;
                length = (run + p) / p * p;
                period = p;
            }
        }
    }
    for (uint32_t i = 0; i < length; i++)
        paths[start + i] =
            i % period ? paths[start + i - 1] : arena_printf(arena, "layer %" PRIu32, i / period);
}

/* PyTorch's modules, or else the scopes that TensorFlow and others put before a slash. */
static const char **paths_of(const struct model *model, const struct node **nodes, uint32_t count)
{
    const char **paths = NEW_ARRAY(model->arena, const char *, count);
    struct arena *scratch = arena_scratch(model->arena);
    struct module_finder finder = {.scratch = arena_scratch(model->arena)};
    struct names known = {.arena = model->arena};
    uint32_t n_named = 0;

    for (uint32_t i = 0; i < count; i++) {
        const char *name = node_name_text(scratch, nodes[i], &(size_t){0}),
                   *slash = strrchr(name, '/');
        const char *path = node_likely_module(&finder, nodes[i], name);

        if (!path && slash && *name != '/')
            path = arena_strndup(scratch, name, (size_t)(slash - name));
        if (path && i && paths[i - 1] && same_text(path, paths[i - 1]))
            paths[i] = paths[i - 1];
        else if (path)
            paths[i] = names_intern_text(&known, path)->text;
        n_named += path != NULL;
        arena_reset(scratch);
        /* An optimiser's own nodes have no origin. */
        if (!paths[i] && i && node_has(nodes[i], OP_KEEPS | OP_CAST))
            paths[i] = paths[i - 1];
    }
    if (n_named < count / 4) {
        memset(paths, 0, count * sizeof *paths);
        name_layers(model->arena, nodes, paths, count);
    }
    return paths;
}

static struct module *new_module(struct builder *b, struct module *parent, const char *name)
{
    struct module *module = NEW(b->arena, struct module);

    *module = (struct module){.name = name, .parent = parent, .id = b->tree.count++, .n_copies = 1};
    if (parent)
        *PUSH(b->arena, parent->children, parent->n_children) = module;
    return module;
}

static struct module *module_at(struct builder *b, const char *path)
{
    struct module *module = b->tree.root;

    for (size_t end = 0, depth = 0; path && path[end] && depth < MOST_DEPTH; depth++) {
        end += 1 + strcspn(path + end + 1, "./");

        const struct name *name = names_intern(&b->paths, path, end);
        struct module **known = ITEM_FOR_ID(b->arena, b->by_path, b->n_paths, name->id);
        module = *known = *known ? *known : new_module(b, module, name->text);
    }
    return module;
}

static void place_nodes(struct builder *b, const struct node **nodes, const char **paths,
                        uint32_t count)
{
    struct module *home = NULL;

    for (uint32_t i = 0; i < count; i++) {
        home = i && paths[i] == paths[i - 1] ? home : module_at(b, paths[i]);
        b->tree.home[nodes[i]->id] = home;
        for (struct module *module = home; module; module = module->parent)
            *PUSH_ALONE(b->arena, module->nodes, module->n_nodes) = nodes[i];
    }
}

static bool are_alike(const struct module *a, const struct module *b)
{
    if (!a->name || !b->name || a->n_nodes != b->n_nodes || a->n_children != b->n_children)
        return false;
    for (uint32_t i = 0; i < a->n_nodes; i++)
        if (likeness(a->nodes[i]) != likeness(b->nodes[i]))
            return false;

    /* Only numbered ones: a query's projection is no copy of a key's. */
    size_t same = 0;
    while (a->name[same] == b->name[same] && a->name[same])
        same++;
    return !a->name[same + strspn(a->name + same, "0123456789")] &&
           !b->name[same + strspn(b->name + same, "0123456789")];
}

static void find_copies(struct builder *b, const struct module *module)
{
    struct module *first = NULL;

    for (uint32_t i = 0; i < module->n_children; i++) {
        struct module *child = module->children[i];

        if (!first || !are_alike(first, child)) {
            first = child;
            continue;
        }
        first->n_copies++;
        first->last_copy = child;
        child->n_copies = 0;
        for (uint32_t k = 0; k < child->n_nodes; k++)
            b->tree.first[child->nodes[k]->id] = first->nodes[k];
    }
}

/* So that opening a module shows its parts, and not every node between them. */
static void gather_loose_nodes(struct builder *b, struct module *module)
{
    for (uint32_t start = 0, end; start < module->n_nodes; start = end + 1) {
        for (end = start; end < module->n_nodes && b->tree.home[module->nodes[end]->id] == module;)
            end++;
        if (end - start <= LONGEST_LOOSE_RUN)
            continue;

        struct module *run = new_module(b, module, NULL);
        run->nodes = module->nodes + start;
        run->n_nodes = end - start;
        for (uint32_t i = start; i < end; i++)
            b->tree.home[module->nodes[i]->id] = run;
    }
}

static void arrange(struct builder *b, struct module *module)
{
    find_copies(b, module);
    for (uint32_t i = 0; i < module->n_children; i++)
        if (module->children[i]->n_copies)
            arrange(b, module->children[i]);
    if (module->n_children)
        gather_loose_nodes(b, module);
}

struct modules modules_of(const struct picture *picture)
{
    const struct model *model = picture->model;
    struct builder b = {picture->arena, .paths.arena = picture->arena};
    uint32_t count = 0;
    const struct node **nodes = reached_nodes(picture, &count);
    const char **paths = paths_of(model, nodes, count);

    b.tree.root = new_module(&b, NULL, "");
    b.tree.home = NEW_ARRAY(b.arena, struct module *, model->n_nodes);
    b.tree.first = NEW_ARRAY(b.arena, const struct node *, model->n_nodes);
    place_nodes(&b, nodes, paths, count);
    arrange(&b, b.tree.root);
    return b.tree;
}
