/* The checks of attributes. */
#include "shapes/expect.h"

bool expect_attr_range(struct infer *in, const char *name, int64_t lowest, int64_t highest)
{
    int64_t value = infer_attr_int(in, name, lowest);
    if (value >= lowest && value <= highest)
        return true;
    if (highest == INT64_MAX)
        infer_fail(in, FAULT_ATTRIBUTE_VALUE, "%s is %" PRId64 ", expected at least %" PRId64, name,
                   value, lowest);
    else
        infer_fail(in, FAULT_ATTRIBUTE_VALUE, "%s is %" PRId64 ", expected %" PRId64 " %s %" PRId64,
                   name, value, lowest, highest - 1 == lowest ? "or" : "to", highest);
    return false;
}

bool read_positive(struct infer *in, const char *name, int64_t *value)
{
    int64_t given = infer_attr_int(in, name, *value);
    if (given < 1 && !expect_attr_range(in, name, 1, INT64_MAX))
        return false;
    *value = given;
    return true;
}

bool read_list(struct infer *in, const char *name, int count, int64_t lowest,
               const int64_t **values)
{
    int given;
    const int64_t *list = infer_attr_ints(in, name, &given);
    *values = NULL;
    if (given == 0)
        return true;
    if (given != count) {
        fail_between(in, FAULT_SHAPE_MISMATCH, 0, NO_SLOT, "%s is %s, expected %d value%s%s", name,
                     text_of_ints(in->arena, list, (size_t)given), count, plural((uint64_t)count),
                     source_text(in, 0));
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (list[i] >= lowest)
            continue;
        infer_fail(in, FAULT_ATTRIBUTE_VALUE, "%s is %s, expected values of at least %" PRId64,
                   name, text_of_ints(in->arena, list, (size_t)count), lowest);
        return false;
    }
    *values = list;
    return true;
}

int64_t attr_length(const struct infer *in, const char *name)
{
    const struct attr *attr = infer_attr(in, name);
    if (!attr)
        return 0;
    return attr->type == ATTR_TENSOR && attr->count ? MAX(attr->tensors[0]->count, 0) : attr->count;
}

bool expect_same_length(struct infer *in, enum fault fault, const char *name, const char *other)
{
    int64_t length = attr_length(in, name), expected = attr_length(in, other);
    if (length != expected)
        infer_fail(in, fault, "%s has %" PRId64 " value%s, but %s has %" PRId64, name, length,
                   plural((uint64_t)length), other, expected);
    return length == expected;
}

int choose_attr(struct infer *in, const char *const *names)
{
    int chosen = -1, empty = -1;

    for (int i = 0; names[i]; i++) {
        if (attr_length(in, names[i]) == 0) {
            empty = infer_attr(in, names[i]) ? i : empty;
        } else if (chosen < 0) {
            chosen = i;
        } else {
            infer_fail(in, FAULT_OPERATOR_ARGUMENTS, "%s and %s are both given, expected only one",
                       names[chosen], names[i]);
            return -1;
        }
    }
    if (chosen >= 0 || empty >= 0)
        return chosen >= 0 ? chosen : empty;

    infer_fail(in, FAULT_OPERATOR_ARGUMENTS, "%s needs the attribute %s",
               in->node->op->signature->name, text_of_choices(in->arena, names, ""));
    return -1;
}
