/* Properties that take a model of one runtime's reasoning. A limit names one after `has`. */
#pragma once

#include "targets/predicate.h"

/* -1 for an unknown name. */
int quirk_named(struct word name);
enum truth quirk_holds(struct judge *judge, int quirk, const struct value *value);
