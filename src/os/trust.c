#include "os/trust.h"

#include <sys/stat.h>
#include <unistd.h>

bool file_is_planted(const char *file, const char *directory, const char *subject)
{
    struct stat entry, other;

    if (lstat(file, &entry) != 0 || entry.st_uid == 0 || entry.st_uid == geteuid())
        return false;
    if (stat(directory, &other) != 0 || !(other.st_mode & S_IWOTH) || other.st_uid == entry.st_uid)
        return false;
    return stat(subject, &other) != 0 || other.st_uid != entry.st_uid;
}
