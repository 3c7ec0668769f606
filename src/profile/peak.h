#pragma once

#include "profile/profile.h"

/* Sets the profile's peak from the live bytes of its rows. */
void peak_find(struct profile *profile);
