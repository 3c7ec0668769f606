/* The methods that concern the daemon itself. Each answers at once, on the loop. */
#pragma once

#include "daemon/call.h"

typedef void control_method(struct call *call, cJSON *params);

/* NULL if there is none of that name. */
control_method *control_find(const char *name);
