#pragma once

#include "model/model.h"

/*
 * The last step of model_link, once graphs, values and model_nodes_of stand: sets each node's
 * opset, status, signature, callee and is_misfit, and the linked fields of functions.
 */
void model_resolve_operators(struct model *model);
