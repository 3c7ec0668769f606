/* The IR version that a model's contents call for, whatever version it claims. */
#pragma once

#include "model/model.h"

struct ir_need {
    int version;
    const char *feature; /* The newest thing found, such as "element type int4". */
    struct place place;
};

/* Goes by stored tensors, declared types and functions. Opsets are left out. */
struct ir_need model_ir_need(const struct model *model);
