#pragma once

#include "model/model.h"

/*
 * Part of model_link, once graphs and values stand: sets what each node's operation means, whether
 * the node is a misfit, and the linked fields of functions.
 */
void model_resolve_operators(struct model *model);
