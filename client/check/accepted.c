#include "client/check/accepted.h"

#include "client/check/gist.h"

#include <stdlib.h>

/* Findings at one place get consecutive fingerprints, which shift when one of them is mended. */
enum { NEIGHBOURS = 64 };

static int compare_entries(const void *left, const void *right)
{
    const struct accepted *a = left, *b = right;
    int order = strcmp(a->model, b->model);

    return order ? order : (a->fingerprint > b->fingerprint) - (a->fingerprint < b->fingerprint);
}

static uint64_t fingerprint_of(const cJSON *object)
{
    return strtoull(json_get_text(object, "fingerprint"), NULL, 16);
}

struct accepted_list accepted_read(const struct entry *root)
{
    struct entry findings = entry_member(root, "findings");
    struct accepted_list list = {0};

    if (!findings.item)
        entry_refuse(root, "this is no baseline: it has no 'findings'");
    entry_check_version(root, BASELINE_VERSION);
    entry_check_keys(root, WORDS("version", "findings"), NULL);
    FOR_ITEMS (item, &findings) {
        struct entry path = entry_member(&item, "path");
        struct entry fingerprint = entry_member(&item, "fingerprint");
        const char *writer = json_get_text(item.item, "onnxlint");

        if (!entry_text(&path) || !entry_text(&fingerprint))
            entry_refuse(&item, "each finding needs a 'path' and a 'fingerprint'");
        *PUSH(root->arena, list.items, list.count) =
            (struct accepted){.model = entry_text(&path),
                              .rule = json_get_text(item.item, "rule"),
                              .message = json_get_text(item.item, "message"),
                              .fingerprint = fingerprint_of(item.item),
                              .is_our_wording = writer && same_text(writer, ONNXLINT_VERSION),
                              .json = item.item};
    }
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, compare_entries);
    return list;
}

cJSON *accepted_entry(const char *model, const cJSON *diagnostic)
{
    cJSON *entry = cJSON_CreateObject();

    json_add_text(entry, "path", model);
    for (const char *const *key = WORDS("rule", "fingerprint", "message"); *key; key++)
        json_add_text(entry, *key, json_get_text(diagnostic, *key));
    json_add_text(entry, "onnxlint", ONNXLINT_VERSION);
    return entry;
}

/* The index of the first entry that does not come before that model and fingerprint. */
static size_t first_from(struct accepted_list list, const char *model, uint64_t fingerprint)
{
    struct accepted key = {.model = model, .fingerprint = fingerprint};
    size_t low = 0, high = list.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (compare_entries(&list.items[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct accepted_list entries_between(struct accepted_list list, const char *model,
                                            uint64_t lowest, uint64_t highest)
{
    size_t first = first_from(list, model, lowest), end = first_from(list, model, highest);

    return end > first ? (struct accepted_list){list.items + first, end - first}
                       : (struct accepted_list){0};
}

/* From the surest to the least sure. */
enum likeness { LIKE_IN_PLACE, LIKE_BESIDE, LIKE_REWORDED_IN_PLACE, LIKE_REWORDED, LIKENESS_COUNT };

static bool is_like(struct arena *arena, enum likeness likeness, const struct accepted *entry,
                    const cJSON *diagnostic)
{
    const char *old = entry->message, *new = json_get_text(diagnostic, "message");

    if (likeness <= LIKE_BESIDE)
        return old && gist_is_same(arena, old, new);
    if (likeness == LIKE_REWORDED_IN_PLACE)
        return !old || (!entry->is_our_wording && !gist_axes_differ(old, new));
    return old && entry->rule && !entry->is_our_wording &&
           same_text(entry->rule, json_get_text(diagnostic, "rule")) &&
           gist_keeps_facts(arena, old, new);
}

static struct accepted_list candidates(struct accepted_list own, enum likeness likeness,
                                       const cJSON *diagnostic)
{
    uint64_t fingerprint = fingerprint_of(diagnostic);
    uint64_t reach = likeness == LIKE_BESIDE ? NEIGHBOURS : 0;

    if (likeness != LIKE_REWORDED)
        return entries_between(own, own.items->model, fingerprint - reach, fingerprint + reach + 1);
    /* With no node and no tensor, the fingerprint is of the message, and changes with its words. */
    return json_get(diagnostic, "node") || json_get(diagnostic, "tensors")
               ? (struct accepted_list){0}
               : own;
}

const bool *accepted_match(struct arena *arena, struct accepted_list all, const char *model,
                           const cJSON *diagnostics)
{
    struct accepted_list own = entries_between(all, model, 0, UINT64_MAX);
    bool *is_matched = NEW_ARRAY(arena, bool, cJSON_GetArraySize(diagnostics));
    bool *is_used = NEW_ARRAY(arena, bool, own.count);
    struct arena *scratch = arena_scratch(arena);

    for (enum likeness likeness = 0; own.count && likeness < LIKENESS_COUNT; likeness++) {
        bool *matched = is_matched;

        for (const cJSON *item = diagnostics->child; item; item = item->next, matched++) {
            struct accepted_list near = candidates(own, likeness, item);

            for (size_t i = 0; i < near.count && !*matched; i++) {
                bool *used = &is_used[&near.items[i] - own.items];

                if (!*used && is_like(scratch, likeness, &near.items[i], item))
                    *used = *matched = true;
            }
            arena_reset(scratch);
        }
    }
    return is_matched;
}
