#include "service/roots.h"

#include "base/files.h"
#include "rules/table.h"
#include "service/heap.h"
#include "service/hook.h"

cJSON *watch_check_params(const cJSON *watch)
{
    const char *const *own = WORDS("path", "exec", "exec_directory", "fail_on");
    cJSON *params = must(cJSON_Duplicate(watch, true));

    for (; *own; own++)
        cJSON_DeleteItemFromObjectCaseSensitive(params, *own);
    return params;
}

/* Only the engine knows its parameters, so they are tried on an empty model. */
static char *check_params_fault(cJSON *params)
{
    struct arena arena = {0};
    struct api_reply reply;

    /* A file may be mended later; until then, each verdict tells of it. */
    if (!json_get(params, "config") || json_get_text(params, "config")) {
        cJSON_DeleteItemFromObjectCaseSensitive(params, "config");
        json_add_bool(params, "config", false);
    }
    json_add_text(params, "path", "/.onnxtxt");
    json_add_text(params, "text", "");
    api_call(&arena,
             &(struct api_request){.method = "check", .params = params, .rules = rule_table},
             &reply);

    char *fault = reply.error == API_INVALID_PARAMS ? must(strdup(reply.message)) : NULL;
    cJSON_Delete(reply.result);
    arena_free(&arena);
    return fault;
}

char *watch_fault(const cJSON *watch)
{
    const char *hook = hook_fault(watch), *config = json_get_text(watch, "config");

    if (hook)
        return must(strdup(hook));
    if (config && *config != '/')
        return heap_printf("'config' must be an absolute path");
    if (json_get(watch, "text"))
        return heap_printf("a watch takes no 'text'");

    cJSON *params = watch_check_params(watch);
    char *fault = params->child ? check_params_fault(params) : NULL;
    cJSON_Delete(params);
    return fault;
}

struct root *roots_add(struct roots *roots, const cJSON *watch)
{
    const char *path = json_get_text(watch, "path");
    struct root *root = map_find(&roots->by_path, path);
    cJSON *params = watch_check_params(watch);

    if (!root) {
        root = HEAP_NEW(struct root);
        root->path = must(strdup(path));
        map_add(&roots->by_path, root);
    }
    cJSON_Delete(root->watch);
    root->watch = must(cJSON_Duplicate(watch, true));
    watcher_add(roots->watcher, root->path, params);
    cJSON_Delete(params);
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
