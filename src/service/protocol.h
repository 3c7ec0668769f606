/* What the daemon, its clients and the language server know of JSON-RPC. */
#pragma once

#include "base/json.h"
#include "onnxlint.h"

/* The codes of errors, besides those of enum onnxlint_status. */
enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_INTERNAL_ERROR = -32603,
    RPC_BUSY = -32003,
    RPC_MISMATCH = -32004,
};

/* An id as JSON, for the caller to free; NULL if the item cannot be one. */
char *rpc_id_text(const cJSON *id);
/* Whether the daemon serves that method of the library: it reads one model and writes nothing. */
bool rpc_is_analysis(const char *method);
