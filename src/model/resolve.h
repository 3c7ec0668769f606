#pragma once

#include "model/model.h"

/*
 * The last step of model_link, once graphs, values and model_nodes_of stand: sets each node's
 * opset, status, signature, callee and is_misfit, and each function's is_recursive and
 * is_ambiguous.
 */
void model_resolve_operators(struct model *model);
