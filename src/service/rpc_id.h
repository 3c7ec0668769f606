#pragma once

#include "base/json.h"

/* A JSON-RPC id as JSON, for the caller to free; NULL if the item cannot be one. */
char *rpc_id_text(const cJSON *id);
