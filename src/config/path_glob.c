#include "config/path_glob.h"

#include <fnmatch.h>

static void split(struct arena *arena, const char *path, const char ***parts, size_t *count)
{
    char *copy = arena_strdup(arena, path), *state;

    for (char *part = strtok_r(copy, "/", &state); part; part = strtok_r(NULL, "/", &state))
        if (!same_text(part, "."))
            *PUSH(arena, *parts, *count) = part;
}

bool path_glob_matches(struct arena *arena, const char *pattern, const char *path)
{
    const char **globs = NULL, **names = NULL, *slash = strchr(pattern, '/');
    size_t n_globs = 0, n_names = 0;

    split(arena, pattern, &globs, &n_globs);
    split(arena, path, &names, &n_names);

    /* After a miss, the latest ** takes one more name and matching starts again from there. */
    bool can_retry = !slash || !slash[1];
    for (size_t glob = 0, name = 0, retry_glob = 0, retry_name = 0; glob < n_globs;) {
        if (same_text(globs[glob], "**")) {
            can_retry = true;
            retry_glob = ++glob;
            retry_name = name;
        } else if (name < n_names && fnmatch(globs[glob], names[name], 0) == 0) {
            glob++;
            name++;
        } else if (can_retry && retry_name < n_names) {
            glob = retry_glob;
            name = ++retry_name;
        } else {
            return false;
        }
    }
    return *pattern != '\0';
}
