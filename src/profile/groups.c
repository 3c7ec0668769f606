/* Sums of a profile's rows. */
#include "profile/profile.h"

#include "format/origin.h"
#include "model/describe.h"

/* The rows of a group, while they are gathered. */
struct members {
    struct run {
        uint32_t first, end;
    } * runs;
    size_t n_runs, count;
};

/* A module's rows are mostly adjacent. */
static void add_member(struct profile *profile, struct members *members, size_t row)
{
    if (!members->n_runs || members->runs[members->n_runs - 1].end != row)
        *PUSH_ALONE(profile->arena, members->runs, members->n_runs) =
            (struct run){.first = (uint32_t)row};
    members->runs[members->n_runs - 1].end = (uint32_t)row + 1;
    members->count++;
}

/* Amounts that differ only by a constant, and how many there were. */
struct repeats {
    struct repeat {
        uint32_t expr;
        int64_t times;
    } items[32];
    size_t count;
};

static struct dim add_repeats(struct dim_pool *pool, struct dim sum, struct repeats *repeats)
{
    for (const struct repeat *item = repeats->items; item < repeats->items + repeats->count; item++)
        sum =
            dim_add(pool, sum, dim_mul(pool, (struct dim){item->expr, 0}, dim_const(item->times)));
    repeats->count = 0;
    return sum;
}

/* Layers repeat, so like amounts are counted first: each running total would be a new expression.
 */
static inline struct dim add_cost(struct dim_pool *pool, struct dim sum, struct repeats *repeats,
                                  struct dim cost)
{
    if (!dim_is_known(cost))
        return sum;
    if (cost.constant &&
        (!dim_is_known(sum) || !checked_add(sum.constant, cost.constant, &sum.constant)))
        return DIM_UNKNOWN;
    if (dim_is_const(cost))
        return sum;
    if (repeats->count == ARRAY_LEN(repeats->items))
        sum = add_repeats(pool, sum, repeats);

    size_t at = 0;
    while (at < repeats->count && repeats->items[at].expr != cost.expr)
        at++;
    if (at == repeats->count)
        repeats->items[repeats->count++] = (struct repeat){cost.expr, 0};
    repeats->items[at].times++;
    return sum;
}

/* One pass, as the rows of a large model do not fit in the cache. */
static struct profile_group sum_group(struct profile *profile, const char *name, int depth,
                                      struct members members)
{
    struct profile_group group = {.name = name, .depth = depth, .n_nodes = (int64_t)members.count};
    struct repeats repeats[METRIC_COUNT];

    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        group.costs[metric] = dim_const(0);
        repeats[metric].count = 0;
    }
    for (size_t run = 0; run < members.n_runs; run++) {
        for (size_t i = members.runs[run].first; i < members.runs[run].end; i++) {
            group.is_partial |= profile->rows[i].omission != OMISSION_NONE;
            for (int metric = 0; metric < METRIC_COUNT; metric++)
                group.costs[metric] =
                    add_cost(profile->pool, group.costs[metric], &repeats[metric],
                             amount_dim(&profile->amounts, profile->rows[i].costs[metric]));
        }
    }
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        group.costs[metric] = add_repeats(profile->pool, group.costs[metric], &repeats[metric]);
    return group;
}

struct profile_group profile_total(struct profile *profile)
{
    struct run all = {0, (uint32_t)profile->n_rows};

    return sum_group(profile, NULL, 0, (struct members){&all, 1, profile->n_rows});
}

struct profile_group *profile_operators(struct profile *profile, size_t *count)
{
    struct names names = {.arena = profile->arena};
    struct members *members = NULL;
    struct known {
        const void *op;
        uint32_t id;
    } recent[128] = {{0}};
    *count = 0;
    for (size_t i = 0; i < profile->n_rows; i++) {
        const struct node *node = profile->rows[i].node;
        struct known *known = &recent[node->op->type->id % ARRAY_LEN(recent)];

        if (known->op != node->op)
            *known = (struct known){
                node->op, names_intern_text(&names, operator_text(profile->arena, node))->id};

        uint32_t id = known->id;
        add_member(profile, ITEM_FOR_ID(profile->arena, members, *count, id), i);
    }

    struct profile_group *groups = NEW_ARRAY(profile->arena, struct profile_group, *count);
    for (size_t i = 0; i < *count; i++)
        groups[i] = sum_group(profile, names.by_id[i]->text, 0, members[i]);
    return groups;
}

/* The names within a function are those of whichever call it was traced from. */
const char *profile_module_of(struct module_finder *finder, struct arena *scratch,
                              const struct profile_row *row)
{
    const struct node *node = row->node;
    for (const struct call_site *site = row->called_from; site; site = site->outer)
        node = site->node;
    return node_likely_module(finder, node, node_name_text(scratch, node, &(size_t){0}));
}

struct module {
    const char *name;
    int depth;
    struct members members;
    struct module *parent, *first_child, *last_child, *next;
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
    module->name = name->text;
    module->parent = parent;
    module->depth = parent->depth + 1;
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = module;
    parent->last_child = module;
    *PUSH(tree->names.arena, tree->modules, tree->count) = module;
    return module;
}

static struct profile_group *list_modules(struct profile *profile, const struct module *parent,
                                          struct profile_group *out)
{
    for (const struct module *module = parent->first_child; module; module = module->next) {
        *out = sum_group(profile, module->name, module->depth, module->members);
        out = list_modules(profile, module, out + 1);
    }
    return out;
}

static struct module *module_at(struct module_tree *tree, const char *path, int most_depth)
{
    struct module *module = &tree->root;

    for (size_t length = 0; module->depth < most_depth; length++) {
        length += strcspn(path + length, ".");
        module = child_module(tree, module, path, length);
        if (!path[length])
            break;
    }
    return module;
}

/* Most rows lie where the one before did. */
static bool ends_in(const char *path, const struct module *module, int most_depth)
{
    size_t length = module->name ? strlen(module->name) : 0;

    return module->name && !strncmp(path, module->name, length) &&
           (!path[length] || (path[length] == '.' && module->depth == most_depth));
}

struct profile_group *profile_modules(struct profile *profile, int most_depth, size_t *count)
{
    struct module_tree tree = {.names.arena = profile->arena};
    struct arena *scratch = arena_scratch(profile->arena);
    struct module_finder finder = {.scratch = arena_scratch(profile->arena)};
    struct module *home = &tree.root;

    for (size_t i = 0; i < profile->n_rows; i++) {
        const char *path = profile_module_of(&finder, scratch, &profile->rows[i]);

        path = path ? path : "";
        home = ends_in(path, home, most_depth) ? home : module_at(&tree, path, most_depth);
        for (struct module *module = home; module->parent; module = module->parent)
            add_member(profile, &module->members, i);
        arena_reset(scratch);
    }
    struct profile_group *groups = NEW_ARRAY(profile->arena, struct profile_group, tree.count);
    list_modules(profile, &tree.root, groups);
    *count = tree.count;
    return groups;
}
