/* The requests that read a model: answered from the cache, or else on the pool. */
#pragma once

#include "daemon/call.h"

/* Takes the call, and the members of `params`. */
void analysis_start(struct call *call, const char *method, cJSON *params,
                    const struct expectation *expected);
/* Adds `reading` if the session's requests are reading weights. */
void analyses_add_progress(const struct session *session, cJSON *result);
/* Ends the session's requests with that id, or with NULL all of them. False if there were none. */
bool analyses_cancel(struct session *session, const char *id);
