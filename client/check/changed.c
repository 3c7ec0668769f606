#include "client/check/changed.h"

#include "base/files.h"
#include "base/names.h"
#include "service/paths.h"

#include <dirent.h>
#include <stdlib.h>

struct search {
    const struct invocation *call;
    struct names files, directories, models; /* Absolute paths. */
    struct word_list found;
};

static bool add_name(struct names *names, const char *path)
{
    const char *absolute = path_absolute(names->arena, path);

    return names_add(names, absolute, strlen(absolute));
}

static void add_model(struct search *search, const char *path)
{
    if (add_name(&search->models, path) &&
        !engine_excludes(search->call->lint, search->call->params, path))
        *PUSH(search->call->arena, search->found.items, search->found.count) = path;
}

static bool uses_a_changed_file(struct search *search, const char *model)
{
    const struct invocation *call = search->call;
    size_t count;

    onnxlint_call(call->lint, "check", model, "{\"config\":false,\"skip_weights\":true}");

    const struct onnxlint_file *files = onnxlint_files(call->lint, &count);
    for (size_t i = 0; i < count; i++)
        if (names_find(&search->files, path_absolute(call->arena, files[i].path)))
            return true;
    return false;
}

static int is_model(const struct dirent *entry)
{
    return entry_may_be_model(entry->d_name);
}

static void search_directory(struct search *search, const char *directory)
{
    struct arena *arena = search->call->arena;
    struct dirent **entries = NULL;
    int count = scandir(directory, &entries, is_model, versionsort);

    for (int i = 0; i < count; i++) {
        const char *path =
            path_join(arena, same_text(directory, ".") ? "" : directory, entries[i]->d_name);

        if (entry_is_model(path) && uses_a_changed_file(search, path))
            add_model(search, path);
        free(entries[i]);
    }
    free(entries);
}

struct word_list changed_models(const struct invocation *call)
{
    struct arena *arena = call->arena;
    struct search search = {call, {.arena = arena}, {.arena = arena}, {.arena = arena}, {0}};

    for (size_t i = 0; i < call->operands.count; i++)
        add_name(&search.files, call->operands.items[i]);
    for (size_t i = 0; i < call->operands.count; i++) {
        const char *path = call->operands.items[i];

        if (entry_is_model(path))
            add_model(&search, path);
        else /* Data lies beside its model, or below it. */
            while (add_name(&search.directories, path = path_directory(arena, path)))
                search_directory(&search, path);
    }
    return search.found;
}
