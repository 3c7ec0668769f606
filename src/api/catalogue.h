/* A rule's own documentation as JSON. */
#pragma once

#include "api/job.h"

void json_fill_rule(cJSON *object, const struct rule *rule);
