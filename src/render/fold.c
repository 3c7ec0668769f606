#include "render/fold.h"

#include "base/buffer.h"
#include "base/names.h"

/* Past this many different findings of one rule and severity, the rest join the last. */
enum { MOST_OF_A_RULE = 10 };

struct group {
    size_t fold, n_folds;
};

struct folder {
    struct names keys;
    struct group *groups; /* By the key's id. */
    size_t n_groups;
};

static struct group *group_for(struct folder *folder, const struct buffer *key)
{
    uint32_t id = names_intern(&folder->keys, key->data, key->length)->id;

    return ITEM_FOR_ID(folder->keys.arena, folder->groups, folder->n_groups, id);
}

/* Names are quoted. An apostrophe follows a letter, and an opening quote does not. */
static void add_without_names(struct buffer *key, const char *message)
{
    for (const char *at = message, *end; *at; at++) {
        buffer_append(key, at, 1);
        if (*at == '\'' && (at == message || at[-1] == ' ') && (end = strchr(at + 1, '\'')))
            at = end;
    }
}

struct fold *fold_diagnostics(struct arena *arena, const cJSON *diagnostics, size_t *count)
{
    struct folder by_rule = {.keys.arena = arena}, by_message = by_rule;
    struct buffer key = {.arena = arena};
    struct fold *folds = NULL;
    const cJSON *item;

    *count = 0;
    cJSON_ArrayForEach (item, diagnostics) {
        key.length = 0;
        buffer_printf(&key, "%s %s ", json_get_text(item, "severity"), json_get_text(item, "rule"));

        struct group *rule = group_for(&by_rule, &key);
        add_without_names(&key, json_get_text(item, "message"));

        struct group *same = group_for(&by_message, &key);
        if (!same->n_folds && rule->n_folds < MOST_OF_A_RULE) {
            *same = (struct group){*count, 1};
            *rule = (struct group){*count, rule->n_folds + 1};
            PUSH(arena, folds, *count)->first = item;
        } else if (folds) {
            struct fold *fold = &folds[same->n_folds ? same->fold : rule->fold];

            fold->repeats_differ |= !same->n_folds;
            *PUSH(arena, fold->repeats, fold->n_repeats) = item;
        }
    }
    return folds;
}
