#include "directory.h"

#include <err.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void directory_enter_new(const char *purpose, char path[static PATH_MAX])
{
    const char *parent = getenv("TMPDIR");
    char pattern[PATH_MAX];

    snprintf(pattern, sizeof pattern, "%s/onnxlint-%s-XXXXXX", parent ? parent : "/tmp", purpose);
    if (!mkdtemp(pattern) || !realpath(pattern, path) || chdir(path) != 0)
        err(1, "%s", pattern);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *at)
{
    (void)status, (void)kind, (void)at;
    remove(path);
    return 0;
}

void directory_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
