/* Telling clients what the watcher finds. */
#pragma once

#include "daemon/call.h"

/* Replies, then sends the current verdicts at or below `path`, which is normal. */
void subscription_start(struct call *call, const char *path);

void subscribers_tell_verdict(struct service *service, const struct watched *model);
void subscribers_tell_removal(struct service *service, const char *path);
