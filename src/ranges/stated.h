/* What the user has said, or seen in a real run, of a model's values. */
#pragma once

#include "model/model.h"
#include "ranges/extent.h"

struct input_range {
    const char *name;
    struct extent extent;
};

struct observed_tensor {
    const char *name;
    struct extent finite; /* Empty if no element was finite. */
    double smallest;      /* The least magnitude; infinite if that was not recorded. */
    bool has_nan, has_positive_infinity, has_negative_infinity;
};

struct stated {
    struct input_range *inputs; /* Later entries win. */
    struct observed_tensor *observed;
    size_t n_inputs, n_observed;
    const char *fingerprint; /* Of the model that was observed; NULL without observations. */
};

/* Refuses the job over a name that is no input, and over observations of another model. */
void stated_check(const struct stated *stated, const struct model *model);
