/* A profile for people to read. */
#pragma once

#include "client/command.h"

enum view { VIEW_OVERVIEW = -1, VIEW_NODE, VIEW_OP, VIEW_MODULE };

void render_profile(const struct invocation *call, const cJSON *result, enum view view);
