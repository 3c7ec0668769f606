/* The deployment targets that --target can name. */
#pragma once

#include "model/model.h"

/* One version of a target. */
struct target_release {
    const struct target *target;
    const char *version;              /* "" for a target without versions. */
    const char *label;                /* For messages: "TensorRT 8.6". */
    const struct target_facts *facts; /* NULL for a target whose rule needs no table. */
};

struct target {
    const char *name;
    const char *description;
    const struct target_release *releases; /* Oldest first. */
    size_t n_releases;
    const struct target_release *default_release;
};

/* Sorted by name. */
extern const struct target target_table[];
extern const size_t target_count;

/*
 * Reads "NAME" or "NAME@VERSION"; a patch release such as 8.6.1 stands for 8.6. Anything else is
 * refused as a bad request that lists the known names or versions.
 */
const struct target_release *target_find(struct arena *arena, const char *request);
/* The words with which target_find would refuse the request, or NULL. */
const char *target_mistake(struct arena *arena, const char *request);

/* The oldest release of the target whose IR and opset limits admit the model, or NULL. */
const struct target_release *target_oldest_release(const struct target *target,
                                                   const struct model *model);
/* The same for ONNX Runtime, such as "1.17". The first release in the table means "or earlier". */
const char *oldest_runtime_version(const struct model *model);
