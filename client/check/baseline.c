#include "client/check/baseline.h"

#include "base/files.h"
#include "base/replace.h"
#include "base/unicode.h"
#include "config/reader.h"

#include <stdlib.h>

enum { BASELINE_VERSION = 1, BASELINE_MOST_BYTES = 1000000000 };

struct accepted {
    const struct name *model; /* Its path from the baseline's directory, as inert text. */
    const char *line;         /* The entry as JSON. */
    bool is_new;
};

struct baseline {
    struct arena *arena;
    struct arena own; /* Used from the threads that deliver results, where no refusal can return. */
    const char *path, *directory;
    bool is_written;
    struct names keys;    /* "FINGERPRINT PATH" */
    struct names checked; /* Paths. */
    struct names models;
    struct accepted *entries;
    size_t n_entries;
};

static const char *key_of(struct arena *arena, const char *fingerprint, const char *model)
{
    return arena_printf(arena, "%s %s", fingerprint, model);
}

static void keep(struct baseline *baseline, const cJSON *entry, bool is_new)
{
    const char *model = json_get_text(entry, "path");

    *PUSH(&baseline->own, baseline->entries, baseline->n_entries) = (struct accepted){
        names_intern_text(&baseline->models, model), json_print(&baseline->own, entry), is_new};
}

static void read_entries(struct baseline *baseline, const struct entry *root)
{
    struct entry findings = entry_member(root, "findings");

    if (!findings.item)
        entry_refuse(root, "this is no baseline: it has no 'findings'");
    entry_check_version(root, BASELINE_VERSION);
    entry_check_keys(root, WORDS("version", "findings"), NULL);
    FOR_ITEMS (item, &findings) {
        struct entry path = entry_member(&item, "path");
        struct entry fingerprint = entry_member(&item, "fingerprint");

        if (!entry_text(&path) || !entry_text(&fingerprint))
            entry_refuse(&item, "each finding needs a 'path' and a 'fingerprint'");

        const char *key = key_of(baseline->arena, entry_text(&fingerprint), entry_text(&path));
        names_intern_text(&baseline->keys, key);
        if (baseline->is_written)
            keep(baseline, item.item, false);
    }
}

static void release(void *arena)
{
    arena_free(arena);
}

struct baseline *baseline_open(struct arena *arena, const char *path, bool is_written)
{
    struct baseline *baseline = NEW(arena, struct baseline);

    *baseline = (struct baseline){
        .arena = arena,
        .path = path,
        .directory = path_directory(arena, path_absolute(arena, path)),
        .is_written = is_written,
        .keys.arena = arena,
        .checked.arena = &baseline->own,
        .models.arena = &baseline->own,
    };
    arena_defer(arena, release, &baseline->own);
    if (is_written && !stamp_of_path(path).size)
        return baseline;

    struct entry root =
        entry_of_file(&(struct dependencies){.arena = arena}, path, BASELINE_MOST_BYTES);
    if (!root.item)
        entry_refuse(&root, "there is no such baseline; add --write-baseline to make it");
    read_entries(baseline, &root);
    return baseline;
}

static void accept(struct baseline *baseline, const char *model, const cJSON *diagnostic)
{
    cJSON *entry = cJSON_CreateObject();

    json_add_text(entry, "path", model);
    json_add_text(entry, "rule", json_get_text(diagnostic, "rule"));
    json_add_text(entry, "fingerprint", json_get_text(diagnostic, "fingerprint"));
    json_add_text(entry, "message", json_get_text(diagnostic, "message"));
    keep(baseline, entry, true);
    cJSON_Delete(entry);
}

static void take_out(struct arena *arena, cJSON *file, cJSON *diagnostic)
{
    const char *counter = arena_printf(arena, "%ss", json_get_text(diagnostic, "severity"));

    cJSON_ReplaceItemInObjectCaseSensitive(file, counter,
                                           json_int(json_get_int(file, counter, 1) - 1));
    cJSON_Delete(cJSON_DetachItemViaPointer(json_get(file, "diagnostics"), diagnostic));
}

int64_t baseline_apply(struct baseline *baseline, const char *path, cJSON *file)
{
    struct arena arena = {0};
    const char *model =
        text_inert(&arena, path_relative(&arena, baseline->directory, path_absolute(&arena, path)));
    bool is_recorded = baseline->is_written && !json_get(file, "failure") &&
                       !names_find(&baseline->checked, model);
    int64_t count = 0;

    if (is_recorded)
        names_intern_text(&baseline->checked, model);
    for (cJSON *item = json_get(file, "diagnostics")->child, *next; item; item = next) {
        next = item->next;
        if (is_recorded)
            accept(baseline, model, item);
        if (baseline->is_written ||
            names_find(&baseline->keys,
                       key_of(&arena, json_get_text(item, "fingerprint"), model))) {
            take_out(&arena, file, item);
            count++;
        }
    }
    arena_free(&arena);
    return count;
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const struct accepted *)a)->line, ((const struct accepted *)b)->line);
}

/* Sorted, a finding a line, so that a change to it reviews well. */
void baseline_write(struct baseline *baseline)
{
    struct buffer text = {.arena = baseline->arena};
    const char *separator = "";

    if (baseline->n_entries)
        qsort(baseline->entries, baseline->n_entries, sizeof *baseline->entries, compare_entries);
    buffer_printf(&text, "{\"version\":%d,\"findings\":[", BASELINE_VERSION);
    for (size_t i = 0; i < baseline->n_entries; i++) {
        const struct accepted *entry = &baseline->entries[i];

        if (entry->is_new || !names_find(&baseline->checked, entry->model->text)) {
            buffer_printf(&text, "%s\n%s", separator, entry->line);
            separator = ",";
        }
    }
    buffer_puts(&text, "\n]}\n");

    int error = file_replace(baseline->arena, baseline->path, text.data, text.length);
    if (error)
        arena_refuse(baseline->arena, REFUSAL_UNREADABLE, "cannot write %s: %s", baseline->path,
                     strerror(-error));
}
