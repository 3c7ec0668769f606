/* Sums of a profile's rows. */
#include "profile/profile.h"

#include "format/origin.h"

static struct profile_group empty_group(const char *name, int depth)
{
    struct profile_group group = {.name = name, .depth = depth};
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        group.costs[metric] = dim_const(0);
    return group;
}

static void add_row(struct profile *profile, struct profile_group *group,
                    const struct profile_row *row)
{
    group->n_nodes++;
    group->is_partial |= row->omission != OMISSION_NONE;
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        if (dim_is_known(row->costs[metric]))
            group->costs[metric] = dim_add(profile->pool, group->costs[metric], row->costs[metric]);
}

struct profile_group profile_total(struct profile *profile)
{
    struct profile_group total = empty_group(NULL, 0);
    for (size_t i = 0; i < profile->n_rows; i++)
        add_row(profile, &total, &profile->rows[i]);
    return total;
}

const char *profile_operator_of(const struct profile *profile, const struct profile_row *row)
{
    const struct node *node = row->node;
    if (op_domain_from_name(node->domain->text) == DOMAIN_ONNX)
        return node->op_type->text;
    return arena_printf(profile->arena, "%s.%s", node->domain->text, node->op_type->text);
}

struct profile_group *profile_operators(struct profile *profile, size_t *count)
{
    struct names names = {.arena = profile->arena};
    struct profile_group *groups = NULL;
    *count = 0;
    for (size_t i = 0; i < profile->n_rows; i++) {
        const char *text = profile_operator_of(profile, &profile->rows[i]);
        const struct name *name = names_intern(&names, text, strlen(text));
        if (name->id == *count)
            *PUSH(profile->arena, groups, *count) = empty_group(name->text, 0);
        add_row(profile, &groups[name->id], &profile->rows[i]);
    }
    return groups;
}

/* An optimiser that fuses nodes drops their origin, but "stem.conv.weight" still tells it. */
static const char *module_of_weights(struct arena *arena, const struct node *node)
{
    for (uint32_t i = 0; i < node->n_inputs; i++) {
        const struct value *input = node->inputs[i];
        const char *dot = input && input->initializer ? strrchr(input->name->text, '.') : NULL;
        if (dot && word_index(WORDS(".weight", ".bias"), dot) >= 0)
            return arena_strndup(arena, input->name->text, (size_t)(dot - input->name->text));
    }
    return NULL;
}

/* The names within a function are those of whichever call it was traced from. */
const char *profile_module_of(const struct profile *profile, const struct profile_row *row)
{
    const struct node *node = row->node;
    for (const struct call_site *site = row->called_from; site; site = site->outer)
        node = site->node;
    const char *module = node_module(profile->inference->model, node);
    return module ? module : module_of_weights(profile->arena, node);
}

struct module {
    struct profile_group group;
    struct module *first_child, *last_child, *next;
};

struct module_tree {
    struct names names;
    struct module **modules; /* By name id. */
    size_t count;
    struct module root;
};

static struct module *child_module(struct module_tree *tree, struct module *parent,
                                   const char *path, size_t length)
{
    const struct name *name = names_intern(&tree->names, path, length);
    if (name->id < tree->count)
        return tree->modules[name->id];

    struct module *module = NEW(tree->names.arena, struct module);
    module->group = empty_group(name->text, parent->group.depth + 1);
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = module;
    parent->last_child = module;
    *PUSH(tree->names.arena, tree->modules, tree->count) = module;
    return module;
}

static struct profile_group *list_modules(const struct module *parent, struct profile_group *out)
{
    for (const struct module *module = parent->first_child; module; module = module->next) {
        *out = module->group;
        out = list_modules(module, out + 1);
    }
    return out;
}

struct profile_group *profile_modules(struct profile *profile, int most_depth, size_t *count)
{
    struct module_tree tree = {.names.arena = profile->arena};
    for (size_t i = 0; i < profile->n_rows; i++) {
        const char *path = profile_module_of(profile, &profile->rows[i]);
        struct module *module = &tree.root;
        path = path ? path : "";
        for (size_t length = 0; module->group.depth < most_depth; length++) {
            length += strcspn(path + length, ".");
            module = child_module(&tree, module, path, length);
            add_row(profile, &module->group, &profile->rows[i]);
            if (!path[length])
                break;
        }
    }
    struct profile_group *groups = NEW_ARRAY(profile->arena, struct profile_group, tree.count);
    list_modules(&tree.root, groups);
    *count = tree.count;
    return groups;
}
