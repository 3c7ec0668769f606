/* Attributes that one version of an operator has and another lacks. */
#pragma once

#include "model/model.h"

/* Whether it asks for what its operator does in the versions without it. */
bool attr_is_neutral(const struct attr *attr);
/* Whether it is one or more integers, and each is that number. */
bool attr_holds_only(const struct attr *attr, int64_t number);
