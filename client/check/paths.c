#include "client/check/paths.h"

#include "base/files.h"
#include "service/engine.h"
#include "service/paths.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

struct directory {
    struct directory *parent;
    struct stamp stamp;
    struct dirent **entries;
    int n_entries, n_taken;
    char path[];
};

static int may_hold_a_model(const struct dirent *entry)
{
    if (entry->d_name[0] == '.' && !entry_may_be_model(entry->d_name))
        return false;
    return entry->d_type != DT_REG || entry_may_be_model(entry->d_name);
}

/* Returns NULL, or why not. A link back to a directory being walked is passed over. */
static const char *enter(struct paths *paths, const char *path, struct stamp stamp)
{
    for (const struct directory *outer = paths->directory; outer; outer = outer->parent)
        if (outer->stamp.device == stamp.device && outer->stamp.inode == stamp.inode)
            return NULL;

    struct dirent **entries;
    int count = scandir(path, &entries, may_hold_a_model, versionsort);
    if (count < 0)
        return strerror(errno);

    struct directory *directory = malloc(sizeof *directory + strlen(path) + 1);
    if (!directory)
        arena_refuse(&paths->arena, REFUSAL_LIMIT, "out of memory");
    *directory = (struct directory){paths->directory, stamp, entries, count, 0};
    memcpy(directory->path, path, strlen(path) + 1);
    paths->directory = directory;
    return NULL;
}

static void leave(struct paths *paths)
{
    struct directory *directory = paths->directory;

    paths->directory = directory->parent;
    for (int i = 0; i < directory->n_entries; i++)
        free(directory->entries[i]);
    free(directory->entries);
    free(directory);
}

static const char *next_named(struct paths *paths)
{
    const char *text = NULL;

    if (paths->n_taken < paths->operands.count)
        return paths->operands.items[paths->n_taken++];
    while (paths->list.file && (text = list_next(&paths->list, &paths->arena)) && !*text)
        arena_reset(&paths->arena);
    return text;
}

static bool is_excluded(struct paths *paths, const char *path)
{
    if (!paths->lint)
        paths->lint = engine_new();
    return engine_excludes(paths->lint, paths->params, path);
}

/* Takes one name. False if that gave no file to check. */
static bool take(struct paths *paths, const char *text, const struct dirent *entry,
                 struct path *path)
{
    struct stat status;
    bool is_file = entry && entry->d_type == DT_REG;
    bool exists = is_file || stat(text, &status) == 0;
    bool is_directory = !is_file && exists && S_ISDIR(status.st_mode);

    *path = (struct path){.text = strdup(text), .is_found = entry != NULL};
    path->is_regular = !entry && exists && S_ISREG(status.st_mode) && !same_text(text, "-");
    if (!is_directory && (!entry || entry_is_model(text)))
        return true;
    /* A link to a volume that is not there hides its models. */
    if (!exists && lstat(text, &status) == 0 && entry_may_lead_to_models(entry->d_name) &&
        !is_excluded(paths, path->text))
        path->failure = "it is a symbolic link that leads nowhere";
    if (is_directory && !(entry && (entry->d_name[0] == '.' || is_excluded(paths, path->text))))
        path->failure = enter(paths, path->text, stamp_from_stat(&status));
    if (!path->failure)
        free(path->text);
    return path->failure;
}

bool paths_next(struct paths *paths, struct path *path)
{
    for (;;) {
        struct directory *directory = paths->directory;

        if (directory && directory->n_taken == directory->n_entries) {
            leave(paths);
            continue;
        }
        arena_reset(&paths->arena);

        const struct dirent *entry = directory ? directory->entries[directory->n_taken++] : NULL;
        const char *text =
            entry ? path_join(&paths->arena, directory->path, entry->d_name) : next_named(paths);
        if (!text || take(paths, text, entry, path))
            return text;
    }
}

bool paths_may_go_on(const struct paths *paths)
{
    for (const struct directory *at = paths->directory; at; at = at->parent)
        if (at->n_taken < at->n_entries)
            return true;
    return paths->n_taken < paths->operands.count || list_may_go_on(&paths->list);
}

void paths_close(struct paths *paths)
{
    while (paths->directory)
        leave(paths);
    arena_free(&paths->arena);
    onnxlint_free(paths->lint);
}
