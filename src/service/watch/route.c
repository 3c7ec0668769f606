#include "service/watch/route.h"

#include "service/probe.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

void route_add(struct route *route, const char *directory, const char *name)
{
    if (!*directory)
        directory = "/";
    if (path_is_remote(directory))
        route->is_remote = true;
    else
        *PUSH(route->arena, route->waypoints, route->count) = (struct waypoint){directory, name};
}

static const char *parent_of(struct arena *arena, const char *directory)
{
    const char *slash = strrchr(directory, '/');

    return arena_strndup(arena, directory, slash ? (size_t)(slash - directory) : 0);
}

void route_follow(struct route *route, const char *path, bool every_step)
{
    const char *directory = ""; /* The root. */

    for (int links = 0; *(path += strspn(path, "/")) && links <= MOST_LINKS;) {
        const char *name = arena_strndup(route->arena, path, strcspn(path, "/"));
        char target[PATH_MAX];
        struct stat status;

        path += strlen(name);
        if (same_text(name, ".."))
            directory = parent_of(route->arena, directory);
        if (same_text(name, "..") || same_text(name, "."))
            continue;

        const char *entry = arena_printf(route->arena, "%s/%s", directory, name);
        bool exists = lstat(entry, &status) == 0;
        if (exists && S_ISDIR(status.st_mode) && *path) {
            if (every_step)
                route_add(route, directory, name);
            directory = entry;
            continue;
        }

        route_add(route, directory, name);
        ssize_t length =
            exists && S_ISLNK(status.st_mode) ? readlink(entry, target, sizeof target) : 0;
        if (length <= 0)
            return;
        path = arena_printf(route->arena, "%.*s%s", (int)length, target, path);
        directory = target[0] == '/' ? "" : directory;
        links++;
    }
}
