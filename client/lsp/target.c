#include "client/lsp/target.h"

#include "base/hash.h"
#include "client/lsp/document.h"
#include "client/uri.h"

struct target *target_for(struct lsp *lsp, const char *path)
{
    struct arena arena = {0};
    const char *key = file_key(&arena, path);
    struct target *target = map_find(&lsp->targets, key);

    if (!target) {
        target = HEAP_NEW(struct target);
        target->key = must(strdup(key));
        target->path = must(strdup(path));
        map_add(&lsp->targets, target);
    }
    arena_free(&arena);
    return target;
}

void target_touch(struct target *target)
{
    if (!target->gathered)
        target->gathered = must(cJSON_CreateArray());
}

void target_renew(struct target *target)
{
    target_touch(target);
    target->shown_digest = 0;
}

static void send_list(struct lsp *lsp, const char *uri, const struct document *document,
                      const char *list)
{
    cJSON *params = cJSON_CreateObject();

    json_add_text(params, "uri", uri);
    if (document)
        json_add_int(params, "version", document->version);
    json_add(params, "diagnostics", cJSON_CreateRaw(list));
    lsp_notify(lsp, "textDocument/publishDiagnostics", params);
}

void target_publish(struct lsp *lsp, struct target *target, cJSON *diagnostics)
{
    const struct document *document = map_find(&lsp->documents, target->key);
    struct arena arena = {0};
    const char *list = json_print(&arena, json_owned(&arena, diagnostics));
    /* An edit moves the editor's marks, so the same list is news in another version. */
    uint64_t digest = hash_bytes(list, strlen(list), document ? (uint64_t)document->version : 0);
    const char *uri = document            ? document->uri
                      : target->shown_uri ? arena_printf(&arena, "%s", target->shown_uri)
                                          : uri_of_path(&arena, target->path);

    if (target->shown_uri && !same_text(target->shown_uri, uri))
        send_list(lsp, target->shown_uri, NULL, "[]");
    if (digest != target->shown_digest &&
        (diagnostics->child || target->shown_uri || (document && document->is_model)))
        send_list(lsp, uri, document, list);
    free(target->shown_uri);
    target->shown_uri = diagnostics->child ? must(strdup(uri)) : NULL;
    target->shown_digest = digest;
    arena_free(&arena);
}

static void publish_gathered(void *item, void *data)
{
    struct target *target = item;
    struct lsp *lsp = data;
    const struct document *document =
        target->gathered ? map_find(&lsp->documents, target->key) : NULL;

    if (document && document->is_model)
        cJSON_Delete(target->gathered);
    else if (target->gathered)
        target_publish(lsp, target, target->gathered);
    target->gathered = NULL;
}

void targets_publish(struct lsp *lsp)
{
    map_each(&lsp->targets, publish_gathered, lsp);
}

void targets_free(struct lsp *lsp)
{
    for (struct target *target; (target = map_any(&lsp->targets));) {
        map_remove(&lsp->targets, target);
        cJSON_Delete(target->gathered);
        free(target->key);
        free(target->path);
        free(target->shown_uri);
        free(target);
    }
}
