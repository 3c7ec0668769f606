#include "shapes/nn/samples.h"

struct dim sample_count(struct infer *in)
{
    return rank_of(in, 0) == 1 ? dim_const(1) : infer_input_dim(in, 0, 0);
}

struct dim feature_count(struct infer *in)
{
    return rank_of(in, 0) <= 2 ? infer_input_dim(in, 0, -1) : DIM_UNKNOWN;
}

bool set_scores(struct infer *in, uint32_t output, struct dim columns)
{
    if (!expect_rank(in, 0, 1, 2))
        return false;
    INFER_SHAPE(in, output, sample_count(in), columns);
    return infer_attr_choice(in, "post_transform",
                             WORDS("NONE", "SOFTMAX", "LOGISTIC", "SOFTMAX_ZERO", "PROBIT"),
                             0) >= 0;
}

int64_t set_labels(struct infer *in, const char *integer_labels)
{
    const char *const *names = WORDS("classlabels_strings", integer_labels);
    int chosen = choose_attr(in, names);
    INFER_SHAPE(in, 0, sample_count(in));
    if (chosen < 0)
        return -1;
    infer_set_dtype(in, 0, chosen == 0 ? DTYPE_STRING : DTYPE_INT64);
    return attr_length(in, names[chosen]);
}

enum dtype attr_dtype(const struct infer *in, const char *name)
{
    const struct attr *attr = infer_attr(in, name);
    switch (attr ? attr->type : ATTR_NONE) {
    case ATTR_STRINGS:
        return DTYPE_STRING;
    case ATTR_INTS:
        return DTYPE_INT64;
    case ATTR_FLOATS:
        return DTYPE_FLOAT;
    case ATTR_TENSOR:
        return attr->count ? attr->tensors[0]->dtype : DTYPE_UNKNOWN;
    default:
        return DTYPE_UNKNOWN;
    }
}

bool check_attr_dtype(struct infer *in, const char *name, const char *other, enum dtype wanted)
{
    enum dtype dtype = attr_dtype(in, name);
    if (!dtype || !wanted || dtype == wanted)
        return true;
    fail_between(in, FAULT_TYPE_MISMATCH, 0, NO_SLOT, "%s holds %s, expected %s like %s", name,
                 dtype_name(dtype), dtype_name(wanted), other);
    return false;
}
