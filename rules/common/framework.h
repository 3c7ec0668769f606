#pragma once

#include "model/model.h"

/* Whether it is a training framework's own operator, which an exporter failed to translate. */
bool is_framework_node(const struct node *node);
bool is_tensorflow_node(const struct node *node);
