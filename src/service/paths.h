/* Paths that outlive any arena, and the directories that the daemon needs. */
#pragma once

#include "base/files.h"

/*
 * Absolute, with no "." or ".." and no doubled or final slash. Links stay, since the configuration
 * is found by spelling, unless ".." climbs out of one. The caller frees it.
 */
char *path_normalised(const char *path);
/* 0 for a directory that can be listed, else a negative errno. */
int directory_error(const char *path);
/* Makes the missing directories above a file, private to the user. 0 or a negative errno. */
int make_parents(const char *path);

/* By the ending alone. */
bool name_is_of_text(const char *path);
bool name_may_be_model(const char *path);
/* Where the name leaves that open, this reads the start of the file. */
bool file_is_model(const char *path);

/* Whether a directory's entry may be a model: not macOS's "._NAME" or an editor's lock, ".#NAME".
 */
bool entry_may_be_model(const char *name);
/* That, and file_is_model. */
bool entry_is_model(const char *path);
/* Whether a link of that name that leads nowhere could have led to models, unlike "debug.log". */
bool entry_may_lead_to_models(const char *name);
