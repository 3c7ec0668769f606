/*
 * Whoever asks a daemon in place of doing the work must get the same answer. These put the question
 * so that a daemon which would answer otherwise declines, and say which replies to believe.
 */
#pragma once

#include "base/json.h"

/* This process's groups, in order: "4,100". */
const char *groups_text(void);

/*
 * Has the daemon decline if it is another version, sees another file at `path` or cannot read its
 * external data, and with
 * `is_strict` if its groups may let it read other files than we can.
 */
void delegate_expect(cJSON *params, const char *path, bool is_strict);

/* Whether the reply, a whole message, could come of the daemon's own rights or sandbox. */
bool delegate_is_doubtful(const cJSON *reply);
