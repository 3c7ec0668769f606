/* The deployment targets that --target can name. */
#pragma once

#include "model/model.h"

enum { MOST_RELEASES = 64 };

/* It lets a statement about one operator be passed over unread. */
struct statement_entry {
    uint16_t length; /* 0 after a target's last. */
    char initial;    /* Of the operator's name; 0 for any other statement. */
    uint8_t name_length;
};

/* The start of a statement. */
struct text_place {
    const char *text;
    const struct statement_entry *entry;
};

struct target {
    const char *name;
    const char *description;
    const char *label;            /* With "{}" for the version. */
    const char *const *versions;  /* The surveyed releases, oldest first; NULL ends them. */
    const uint64_t *version_keys; /* See word_key. */
    size_t n_versions, default_index;
    bool is_final; /* No release will follow the last. */
    struct text_place statements;
};

/* One version of a target. Two are the same if their labels are. */
struct target_release {
    const struct target *target;
    const char *version; /* "" for a target without versions. */
    const char *label;   /* For messages: "TensorRT 8.6". */
    /* Bits over `target->versions`: those that it is judged by. A limit must hold in them all. */
    uint64_t surveyed;
    /* If it is older or newer than all that were surveyed, the one that stands in for it. */
    const char *stand_in;
};

/* The first statement of the target of that name; zeroed if there is none. */
struct text_place target_statements(const char *name, size_t length);
/* Sorted by name. */
const struct target *target_list(struct arena *arena, size_t *count);
const struct target_release *target_release_at(struct arena *arena, const struct target *target,
                                               size_t index);
/*
 * Reads "NAME" or "NAME@VERSION". 8.6.1 stands for 8.6, and 8 for every surveyed 8.x. Anything but
 * a release number is refused as a bad request that lists the known names or versions.
 */
const struct target_release *target_find(struct arena *arena, const char *request);
/* The words with which target_find would refuse the request, or NULL. */
const char *target_mistake(struct arena *arena, const char *request);

/* The oldest release of the target whose IR and opset limits admit the model, or NULL. */
const struct target_release *target_oldest_release(const struct target *target,
                                                   const struct model *model);
/* The same for ONNX Runtime, such as "1.17". The first release in the table means "or earlier". */
const char *oldest_runtime_version(const struct model *model);
