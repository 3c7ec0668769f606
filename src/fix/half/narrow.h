#pragma once

#include "edit/store.h"

/* Floats to the nearest float16. A finite one stays finite: beyond 65504 it becomes that. */
convert_function narrow_floats;
