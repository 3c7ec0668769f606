#include "base/files.h"
#include "client/check/output.h"
#include "os/directory.h"
#include "results/source_file.h"

/* NULL for a file that lies outside the working directory, links followed or not. */
static const char *in_workspace(struct arena *arena, const char *path)
{
    const char *here = path_absolute(arena, ".");
    const char *resolved = path_resolved(arena, path);
    const char *within = resolved ? path_within(here, resolved) : NULL;

    return within ? within : path_within(here, path_absolute(arena, path));
}

struct location location_of(struct source_files *sources, const char *path, const cJSON *diagnostic)
{
    struct arena *arena = sources->paths.arena;
    const cJSON *source = json_get(diagnostic, "source"), *range = json_get(diagnostic, "range");
    const char *found = source_find(sources, source, path, ".");
    const char *python =
        found && source_matches(sources, source, found, path) ? in_workspace(arena, found) : NULL;

    if (python) {
        int64_t line = json_get_int(source, "line", 1);
        const char *text = source_line(sources, found, line);

        return (struct location){
            python, line, (int64_t)strspn(text, " \t") + 1, line, (int64_t)strlen(text) + 1,
            true,   false};
    }

    const char *model = in_workspace(arena, path);
    return (struct location){model ? model : path_absolute(arena, path),
                             json_get_int(range, "line", 1),
                             json_get_int(range, "column", 1),
                             json_get_int(range, "end_line", 1),
                             json_get_int(range, "end_column", 1),
                             false,
                             !range};
}
