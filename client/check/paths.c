#include "client/check/paths.h"

#include "api/api.h"
#include "base/files.h"
#include "format/load.h"
#include "rules/table.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

struct directory {
    struct directory *parent;
    struct stamp stamp;
    struct dirent **entries;
    int n_entries, n_taken;
    char path[];
};

static int may_hold_a_model(const struct dirent *entry)
{
    if (entry->d_name[0] == '.' && !path_may_be_model(entry->d_name))
        return false;
    return entry->d_type != DT_REG || path_may_be_model(entry->d_name);
}

/* Returns an errno. A link back to a directory being walked is passed over. */
static int enter(struct paths *paths, const char *path, struct stamp stamp)
{
    for (const struct directory *outer = paths->directory; outer; outer = outer->parent)
        if (outer->stamp.device == stamp.device && outer->stamp.inode == stamp.inode)
            return 0;

    struct dirent **entries;
    int count = scandir(path, &entries, may_hold_a_model, versionsort);
    if (count < 0)
        return errno;

    struct directory *directory = malloc(sizeof *directory + strlen(path) + 1);
    if (!directory)
        arena_refuse(&paths->arena, REFUSAL_LIMIT, "out of memory");
    *directory = (struct directory){paths->directory, stamp, entries, count, 0};
    memcpy(directory->path, path, strlen(path) + 1);
    paths->directory = directory;
    return 0;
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

/* The first separator to occur decides between lines and NULs. NULL at the end. */
static const char *read_listed(struct paths *paths)
{
    struct buffer line = {.arena = &paths->arena};
    int next;

    while ((next = getc(paths->list)) != EOF) {
        if (paths->list_has_begun ? next == paths->separator : next == '\n' || !next)
            break;
        if (line.length <= PATH_MAX)
            buffer_append(&line, &(char){(char)next}, 1);
    }
    if (next == EOF && !line.length)
        return NULL;

    bool is_first = !paths->list_has_begun;
    paths->list_has_begun = true;
    if (is_first)
        paths->separator = next ? '\n' : '\0';
    while (paths->separator && line.length && strchr(" \t\r", line.data[line.length - 1]))
        line.length--;
    return buffer_text(&line) +
           (is_first && starts_with(buffer_text(&line), "\xef\xbb\xbf") ? 3 : 0);
}

static const char *next_named(struct paths *paths)
{
    const char *text = NULL;

    if (paths->n_taken < paths->operands.count)
        return paths->operands.items[paths->n_taken++];
    while (paths->list && (text = read_listed(paths)) && !*text)
        arena_reset(&paths->arena);
    return text;
}

/* Takes one name. False if that gave no file to check. */
static bool take(struct paths *paths, const char *text, const struct dirent *entry,
                 struct path *path)
{
    struct stat status;
    bool is_directory =
        !(entry && entry->d_type == DT_REG) && stat(text, &status) == 0 && S_ISDIR(status.st_mode);

    *path = (struct path){.text = strdup(text), .is_found = entry != NULL};
    if (!is_directory && (!entry || path_is_model(text)))
        return true;
    if (is_directory &&
        !(entry && (entry->d_name[0] == '.' ||
                    api_is_excluded(&paths->arena, rule_table, paths->params, path->text))))
        path->error = enter(paths, path->text, stamp_from_stat(&status));
    if (!path->error)
        free(path->text);
    return path->error;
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
    return paths->n_taken < paths->operands.count || (paths->list && !feof(paths->list));
}

void paths_close(struct paths *paths)
{
    while (paths->directory)
        leave(paths);
    arena_free(&paths->arena);
}
