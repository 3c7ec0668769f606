/* Properties that take a model of one runtime's reasoning. A limit names one after `has`. */
#pragma once

#include "targets/predicate.h"

/* -1 for an unknown name. */
int quirk_named(struct word name);
enum truth quirk_holds(struct judge *judge, int quirk, const struct value *value);

typedef enum truth quirk_test(struct judge *judge, const struct value *value);

/* In patterns.c. */
quirk_test has_axis_past_end, has_gelu_after, has_other_factor, has_trailing_axes, has_two_ranks;
quirk_test has_division_after, has_every_axis, has_outer_axes, has_outer_weight, has_skipped_axis;
quirk_test has_conv_origin, has_product_after, has_uneven_pads, has_whole_factors;
