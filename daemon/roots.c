#include "daemon/roots.h"

#include "base/files.h"
#include "service/heap.h"

static void apply_options(const struct roots *roots, const struct root *root)
{
    const struct root *keeper = roots_keeper(roots, root->path);
    cJSON *params = watch_check_params(keeper ? keeper->watch : root->watch);

    watcher_add(roots->watcher, root->path, params);
    cJSON_Delete(params);
}

static void apply_if_held(void *root, void *roots)
{
    if (!((struct root *)root)->is_kept)
        apply_options(roots, root);
}

static struct root *root_for(struct roots *roots, const cJSON *watch)
{
    const char *path = json_get_text(watch, "path");
    struct root *root = map_find(&roots->by_path, path);

    if (!root) {
        root = HEAP_NEW(struct root);
        root->path = must(strdup(path));
        map_add(&roots->by_path, root);
    }
    return root;
}

struct root *roots_keep(struct roots *roots, const cJSON *watch)
{
    struct root *root = root_for(roots, watch);

    cJSON_Delete(root->watch);
    root->watch = must(cJSON_Duplicate(watch, true));
    root->is_kept = true;
    apply_options(roots, root);
    map_each(&roots->by_path, apply_if_held, roots);
    return root;
}

void roots_unkeep(struct roots *roots, struct root *root)
{
    root->is_kept = false;
    roots_prune(roots, root);
    map_each(&roots->by_path, apply_if_held, roots);
}

struct root *roots_hold(struct roots *roots, const cJSON *watch)
{
    struct root *root = root_for(roots, watch);

    if (!root->watch)
        root->watch = must(cJSON_Duplicate(watch, true));
    root->holders++;
    apply_options(roots, root);
    return root;
}

const struct root *roots_keeper(const struct roots *roots, const char *path)
{
    struct arena arena = {0};
    const struct root *root;

    while (!((root = map_find(&roots->by_path, path)) && root->is_kept) && !same_text(path, "/"))
        path = path_directory(&arena, path);
    arena_free(&arena);
    return root && root->is_kept ? root : NULL;
}

const struct root *roots_outer(const struct roots *roots, const struct root *root)
{
    struct arena arena = {0};
    const struct root *outer =
        same_text(root->path, "/") ? NULL : roots_keeper(roots, path_directory(&arena, root->path));

    arena_free(&arena);
    return outer;
}

struct rivalry {
    const struct root *root, *rival;
};

static void consider_rival(void *item, void *data)
{
    const struct root *other = item;
    struct rivalry *search = data;
    const char *path = search->root->path;

    if (other->is_kept && (path_within(other->path, path) || path_within(path, other->path)) &&
        !watch_checks_alike(other->watch, search->root->watch))
        search->rival = other;
}

const struct root *roots_rival(const struct roots *roots, const struct root *root)
{
    struct rivalry search = {root, NULL};

    map_each(&roots->by_path, consider_rival, &search);
    return search.rival;
}

static void free_root(struct roots *roots, struct root *root)
{
    map_remove(&roots->by_path, root);
    cJSON_Delete(root->watch);
    free(root->path);
    free(root);
}

void roots_prune(struct roots *roots, struct root *root)
{
    if (root->is_kept || root->holders > 0)
        return;
    watcher_remove(roots->watcher, root->path);
    free_root(roots, root);
}

static void list_root(void *root, void *list)
{
    json_add_text(list, NULL, ((const struct root *)root)->path);
}

void roots_list(const struct roots *roots, cJSON *object)
{
    map_each(&roots->by_path, list_root, json_add_array(object, "roots"));
}

void roots_free(struct roots *roots)
{
    for (struct root *root; (root = map_any(&roots->by_path));)
        free_root(roots, root);
}
