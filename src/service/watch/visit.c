#include "service/watch/visit.h"

#include "base/files.h"
#include "os/directory.h"
#include "service/heap.h"
#include "service/paths.h"
#include "service/watch/siblings.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

static const char *resolved(struct visit *visit, const char *path)
{
    const char *real = path_resolved(&visit->arena, path);

    return real ? real : path;
}

/* A configuration in any directory above may come to exclude the path, or cease to. */
static void follow_configurations(struct visit *visit)
{
    const char *chosen = json_get_text(visit->params, "config");

    if (chosen)
        route_follow(&visit->route, chosen, false);
    for (const char *slash = visit->path; slash; slash = strchr(slash + 1, '/')) {
        int length = (int)(slash - visit->path);

        route_follow(&visit->route,
                     arena_printf(&visit->arena, "%.*s/" ONNXLINT_CONFIG_NAME, length, visit->path),
                     false);
    }
}

/*
 * A link to a directory elsewhere is followed, but no further link within that. One into or above
 * the root would only show the same models again.
 */
static bool is_worth_following(struct visit *visit)
{
    const char *root = resolved(visit, visit->root);
    const char *target = resolved(visit, visit->path);

    return path_within(root, resolved(visit, path_directory(&visit->arena, visit->path))) &&
           !path_within(root, target) && !path_within(target, root);
}

static void list_folder(struct visit *visit)
{
    DIR *folder = opendir(visit->path);

    if (!folder) {
        visit->error = errno;
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;

        if (entry_may_be_model(name) || (name[0] != '.' && entry->d_type != DT_REG))
            *PUSH(&visit->arena, visit->entries, visit->n_entries) =
                arena_strdup(&visit->arena, name);
    }
    closedir(folder);
}

static bool is_being_written(struct visit *visit, const char *path)
{
    struct dependencies opened = {.arena = arena_scratch(&visit->arena)};
    struct stamp stamp;
    int fd = dependencies_open(&opened, path, DEPENDENCY_OTHER, &stamp);
    bool has_writer = fd >= 0 && !fd_is_remote(fd) && fd_writers(fd) == WRITERS_SOME;

    arena_free(opened.arena);
    return has_writer || stamp.changed_ns > wall_clock_ns() - (int64_t)visit->settle_ms * 1000000;
}

/*
 * rsync, browsers and download tools write NAME as .NAME.x1Yz, NAME.part or the like. While rsync
 * is busy with another file of the directory, the turn of this one may be yet to come.
 */
static bool is_arriving(struct visit *visit, const char *missing)
{
    const char *directory = path_directory(&visit->arena, missing);
    const char *const *names = siblings_like(&visit->arena, directory, strrchr(missing, '/') + 1);

    for (; *names; names++)
        if (is_being_written(visit, path_join(&visit->arena, directory, *names)))
            return true;
    return false;
}

static void check_model(struct visit *visit, onnxlint *lint)
{
    enum { MOST_SEARCHES = 8, FEW_FILES = 4 };
    int searches = 0, n_followed = 0;

    if (!visit->previous || !answer_is_current(visit->previous))
        visit->answer = answer_compute(lint, "check", visit->params, &visit->task, true);

    const struct answer *answer = visit->answer ? visit->answer : visit->previous;
    for (size_t i = 0; i < answer->n_dependencies; i++) {
        const struct dependency *file = &answer->dependencies[i];

        if (file->path[0] != '/')
            continue;
        route_follow(&visit->route, file->path, false);
        /* A write through a hard link is an event of the file, and of no directory of ours. */
        if ((file->role == DEPENDENCY_MODEL || file->role == DEPENDENCY_DATA) &&
            file->stamp.inode &&
            (n_followed++ < FEW_FILES || status_of_target(file->path).has_other_names))
            route_add(&visit->route, file->path, NULL);
        if (file->role == DEPENDENCY_DATA && !file->stamp.inode && searches++ < MOST_SEARCHES)
            visit->awaits_data |= is_arriving(visit, file->path);
    }
}

static enum sighting classify(struct visit *visit, onnxlint *lint)
{
    bool is_root = same_text(visit->path, visit->root);
    struct stat status;
    bool exists = lstat(visit->path, &status) == 0;
    bool is_link = exists && S_ISLNK(status.st_mode);
    int error = !exists || (is_link && stat(visit->path, &status) != 0) ? errno : 0;

    if (is_root || is_link)
        route_follow(&visit->route, visit->path, true);
    if (error && !is_root && !is_link && (error == ENOENT || error == ENOTDIR))
        return SIGHTING_NOTHING;
    if (error) {
        if (is_root || (entry_may_lead_to_models(basename(visit->path)) &&
                        !engine_excludes(lint, visit->params, visit->path)))
            visit->error = error;
        return SIGHTING_DORMANT;
    }
    visit->identity = stamp_from_stat(&status);
    if (is_root && !S_ISDIR(status.st_mode))
        visit->error = ENOTDIR;
    if (is_root)
        return S_ISDIR(status.st_mode) ? SIGHTING_FOLDER : SIGHTING_DORMANT;

    if (S_ISDIR(status.st_mode) ? is_link && !is_worth_following(visit)
                                : !S_ISREG(status.st_mode) || !entry_is_model(visit->path))
        return SIGHTING_NOTHING;
    if (engine_excludes(lint, visit->params, visit->path)) {
        follow_configurations(visit);
        route_follow(&visit->route, visit->path, false);
        return SIGHTING_DORMANT;
    }
    return S_ISDIR(status.st_mode) ? SIGHTING_FOLDER : SIGHTING_MODEL;
}

static void run(struct task *task, onnxlint *lint)
{
    struct visit *visit = CONTAINER_OF(task, struct visit, task);

    visit->sighting = classify(visit, lint);
    if (visit->sighting == SIGHTING_MODEL) {
        check_model(visit, lint);
    } else if (visit->sighting == SIGHTING_FOLDER) {
        route_add(&visit->route, resolved(visit, visit->path), "");
        follow_configurations(visit);
        list_folder(visit);
    }
}

struct visit *visit_new(const char *path, const char *root, const cJSON *params)
{
    struct visit *visit = HEAP_NEW(struct visit);

    visit->task.run = run;
    visit->route.arena = &visit->arena;
    visit->root = must(strdup(root));
    visit->params = must(cJSON_CreateObject());
    visit->path = must(json_add_path(visit->params, "path", path));
    json_add_members(visit->params, params);
    return visit;
}

void visit_free(struct visit *visit)
{
    answer_release(visit->previous);
    answer_release(visit->answer);
    arena_free(&visit->arena);
    cJSON_Delete(visit->params);
    free((char *)visit->root);
    free(visit);
}
