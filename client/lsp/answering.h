/* How each kind of document answers a query. Both end in query_answer, now or later. */
#pragma once

#include "client/lsp/query.h"

void text_query_start(struct query *query);
void python_query_start(struct query *query);
