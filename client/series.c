#include "client/series.h"

#include "base/buffer.h"
#include "base/names.h"
#include "service/heap.h"

struct latest {
    char *pattern, *path;
    cJSON *diagnostics;
};

static const char *words_of(struct arena *arena, const cJSON *diagnostic)
{
    return arena_printf(arena, "%s %s", json_get_text(diagnostic, "fingerprint"),
                        json_get_text(diagnostic, "message"));
}

/* A finding whose numbers have changed is fresh, and the old one is not said to have gone. */
static void compare(struct change *change, struct arena *arena, const cJSON *before,
                    const cJSON *now)
{
    struct names said = {.arena = arena}, places = {.arena = arena};
    cJSON *fresh = json_add_array(change->fresh, "diagnostics");
    cJSON *gone = json_add_array(change->gone, "diagnostics");
    const cJSON *item;

    cJSON_ArrayForEach (item, before)
        names_intern_text(&said, words_of(arena, item));
    cJSON_ArrayForEach (item, now) {
        names_intern_text(&places, json_get_text(item, "fingerprint"));
        if (names_find(&said, words_of(arena, item)))
            change->n_same++;
        else
            json_add(fresh, NULL, cJSON_Duplicate(item, true));
    }
    cJSON_ArrayForEach (item, before)
        if (!names_find(&places, json_get_text(item, "fingerprint")))
            json_add(gone, NULL, cJSON_Duplicate(item, true));
}

struct change series_compare(struct map *series, struct arena *arena, const char *path,
                             const cJSON *verdict)
{
    const char *pattern = text_without_numbers(arena, path);
    struct latest *latest = map_find(series, pattern);
    struct change change = {.previous = latest ? arena_strdup(arena, latest->path) : NULL};

    if (!latest) {
        latest = HEAP_NEW(struct latest);
        latest->pattern = must(strdup(pattern));
        map_add(series, latest);
    }
    change.fresh = json_owned(arena, cJSON_CreateObject());
    change.gone = json_owned(arena, cJSON_CreateObject());
    compare(&change, arena, latest->diagnostics, json_get(verdict, "diagnostics"));
    free(latest->path);
    cJSON_Delete(latest->diagnostics);
    latest->path = must(strdup(path));
    latest->diagnostics = cJSON_Duplicate(json_get(verdict, "diagnostics"), true);
    return change;
}

void series_free(struct map *series)
{
    for (struct latest *latest; (latest = map_any(series));) {
        map_remove(series, latest);
        cJSON_Delete(latest->diagnostics);
        free(latest->pattern);
        free(latest->path);
        free(latest);
    }
}
