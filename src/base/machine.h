#pragma once

#include <stdint.h>

/* Those that this process may use. */
int processor_count(void);
/* A clock that never goes back. */
int64_t now_ms(void);
