/* Changes to a model that mean nothing, and so must change no finding. */
#pragma once

#include "lint_case.h"

enum accident {
    ACCIDENT_RENAME = 1 << 0,  /* Every value but the main graph's inputs and outputs. */
    ACCIDENT_REORDER = 1 << 1, /* The nodes, into another order that keeps producers first. */
    ACCIDENT_SWAP = 1 << 2,    /* The operands of commutative operators. */
    ACCIDENT_BRANCH = 1 << 3,  /* Adds inputs, nodes and outputs that touch nothing else. */
    ACCIDENT_ALL = (1 << 4) - 1,
};

/*
 * Checks a text model, and a few seeded variants of it, with these command-line options. Each must
 * have the same rules fire, as gravely, at the same nodes.
 */
void assert_no_accidents(const char *text, const char *options, unsigned accidents);
void assert_case_has_no_accidents(const struct lint_case *row, unsigned accidents);
