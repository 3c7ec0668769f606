/* What lies at a path, and listing, making and removing the entries of directories. */
#pragma once

#include "base/stamp.h"

enum file_kind { FILE_ABSENT, FILE_REGULAR, FILE_DIRECTORY, FILE_LINK, FILE_SPECIAL };

/* All zero for a path that cannot be reached. */
struct file_status {
    enum file_kind kind;
    struct stamp stamp;
    bool has_other_names;
};

/* Of what a link leads to. */
struct file_status status_of_target(const char *path);
/* Of a link itself. */
struct file_status status_of_entry(const char *path);
/* Whether it is a regular file, and no link, that we or everyone are not meant to write. */
bool file_is_read_only(const char *path);
/* Absolute, with every link followed. NULL if it leads nowhere. */
const char *path_resolved(struct arena *arena, const char *path);

/* In no order. Empty if it cannot be listed, or has more than `most` entries. */
struct word_list directory_names(struct arena *arena, const char *path, size_t most);
/* False if it was there already, or could not be made. */
bool directory_make(const char *path);
/* A file, or an empty directory. A failure leaves it. */
void path_remove(const char *path);
