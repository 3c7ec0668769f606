#include "fix/neutral.h"

static const struct {
    char name[28], text[12];
    int8_t number; /* Of each entry. */
} neutral_values[] = {
    {"allowzero", "", 0},
    {"antialias", "", 0},
    {"batch_dims", "", 0},
    {"block_size", "", 0},
    {"ceil_mode", "", 0},
    {"count_include_pad", "", 0},
    {"dilations", "", 1},
    {"is_test", "", 1},
    {"keep_aspect_ratio_policy", "stretch", 0},
    {"largest", "", 1},
    {"layout", "", 0},
    {"mode", "DCR", 0},
    {"noop_with_empty_axes", "", 0},
    {"output_dtype", "", 0},
    {"precision", "", 0},
    {"reduction", "none", 0},
    {"saturate", "", 1},
    {"scan_input_axes", "", 0},
    {"select_last_index", "", 0},
    {"sorted", "", 1},
    {"spatial", "", 1},
    {"start", "", 0},
    {"storage_order", "", 0},
    {"training_mode", "", 0},
};

bool attr_holds_only(const struct attr *attr, int64_t number)
{
    if (!attr_holds(attr, ATTR_INT) && !attr_holds(attr, ATTR_INTS))
        return false;
    for (uint32_t i = 0; i < attr->count; i++)
        if (attr->ints[i] != number)
            return false;
    return true;
}

bool attr_is_neutral(const struct attr *attr)
{
    for (size_t i = 0; i < ARRAY_LEN(neutral_values); i++)
        if (name_is(attr->name, neutral_values[i].name))
            return *neutral_values[i].text
                       ? same_text(attr_as_text(attr, ""), neutral_values[i].text)
                       : attr_holds_only(attr, neutral_values[i].number);
    return name_is(attr->name, "consumed_inputs"); /* A hint on memory. */
}
