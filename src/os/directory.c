#include "os/directory.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static struct file_status status_from(const struct stat *status)
{
    enum file_kind kind = S_ISREG(status->st_mode)   ? FILE_REGULAR
                          : S_ISDIR(status->st_mode) ? FILE_DIRECTORY
                          : S_ISLNK(status->st_mode) ? FILE_LINK
                                                     : FILE_SPECIAL;

    return (struct file_status){kind, stamp_from_stat(status), status->st_nlink > 1};
}

struct file_status status_of_target(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 ? status_from(&status) : (struct file_status){0};
}

struct file_status status_of_entry(const char *path)
{
    struct stat status;

    return lstat(path, &status) == 0 ? status_from(&status) : (struct file_status){0};
}

bool file_is_read_only(const char *path)
{
    struct stat status;

    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           (!(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) || access(path, W_OK) != 0);
}

const char *path_resolved(struct arena *arena, const char *path)
{
    char real[PATH_MAX];

    return realpath(path, real) ? arena_strdup(arena, real) : NULL;
}

static void close_directory(void *directory)
{
    closedir(directory);
}

struct word_list directory_names(struct arena *arena, const char *path, size_t most)
{
    struct arena *scratch = arena_scratch(arena);
    struct word_list names = {0};
    DIR *directory = opendir(path);

    if (!directory && errno == ENOMEM)
        arena_out_of_memory(arena);
    if (!directory)
        return names;
    arena_defer(scratch, close_directory, directory);
    for (const struct dirent *entry; names.count <= most && (entry = readdir(directory));)
        *PUSH(arena, names.items, names.count) = arena_strdup(arena, entry->d_name);
    arena_free(scratch);
    return names.count <= most ? names : (struct word_list){0};
}

bool directory_make(const char *path)
{
    return mkdir(path, 0777) == 0;
}

void path_remove(const char *path)
{
    (void)remove(path);
}
