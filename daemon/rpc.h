/* The JSON-RPC 2.0 envelope: from a line to a method. */
#pragma once

#include "daemon/call.h"

void rpc_handle(struct session *session, const char *line, size_t length);
