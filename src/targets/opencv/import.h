/*
 * Follows OpenCV 4's importer through a model. It works out every shape as it reads the file, in
 * terms of its own, and many of its refusals come from where those part with ONNX's.
 */
#pragma once

#include "shapes/inference.h"

enum import_fault {
    IMPORT_FINE,
    IMPORT_UNKNOWN,      /* What OpenCV has for the node's operands is not known. */
    IMPORT_UNSET_SIZE,   /* A Shape meets the 0 that stands for a free size. */
    IMPORT_MISFIT,       /* The shapes that it has for the operands do not fit. */
    IMPORT_NO_INPUT,     /* An operator that cannot take a constant is given one. */
    IMPORT_NOT_FOLDED,   /* An operand that must be a constant has become a layer. */
    IMPORT_NO_RANK,      /* Of computed indices or a computed bias. */
    IMPORT_SECOND_LAYER, /* A constant has become a layer already. */
    IMPORT_MIXED_TYPES,  /* Among the operands of a fold. */
    IMPORT_BARE_SCALAR,  /* An activation is folded on a matrix of one axis. */
    IMPORT_COLUMN,       /* A vector is broadcast as a column, and happens to fit. */
    IMPORT_FIXED_BATCH,  /* A layer is set up for a batch of 1. */
};

struct import_faults {
    uint32_t met;     /* A bit for each that some node has. */
    uint8_t *by_node; /* By id. */
};

const struct import_faults *opencv_import_faults(const struct inference *inference);
