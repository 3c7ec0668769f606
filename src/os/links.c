#include "os/links.h"

#include "base/files.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool lies_outside(const char *data, const char *model, const char *directory)
{
    char target[PATH_MAX], place[PATH_MAX];

    if (!realpath(data, target) || !realpath(directory, place) || path_within(place, target))
        return false;
    if (!realpath(model, place))
        return true;
    *strrchr(place, '/') = '\0';
    return !path_within(place, target);
}

enum linkage linkage_of(const char *data, bool is_nested, const char *model, const char *directory)
{
    struct stat status;

    if (lstat(data, &status) != 0)
        return LINKAGE_PLAIN;
    if ((is_nested || S_ISLNK(status.st_mode)) && lies_outside(data, model, directory))
        return LINKAGE_OUTSIDE;
    if (S_ISLNK(status.st_mode))
        return LINKAGE_SYMBOLIC;
    return status.st_nlink > 1 ? LINKAGE_HARD : LINKAGE_PLAIN;
}
