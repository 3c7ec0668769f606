/* Nodes that work out a symbolic size from the shapes of the model's inputs. */
#pragma once

#include "fix/fixer.h"

struct size_writer {
    struct edit *edit;
    const struct inference *inference;
    const struct value **written; /* By expression. */
    const struct value **shapes;  /* By the position of an input. */
};

struct size_writer size_writer_start(struct edit *edit, const struct inference *inference);
bool size_can_be_written(const struct inference *inference, struct dim size);
/* An int64[1] in the main graph. Each part of an expression is written once. */
const struct value *size_write(struct size_writer *writer, struct dim size);
