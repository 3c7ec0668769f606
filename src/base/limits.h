/* What one job may ask of the engine. Past a limit it is refused. docs/limits.md lists them. */
#pragma once

#define LIMIT_MEMORY ((size_t)2 << 30)

enum {
    LIMIT_NESTING = 64,           /* Graphs within graphs, and types within types. */
    LIMIT_CALL_DEPTH = 128,       /* Functions calling functions. */
    LIMIT_NODE_VISITS = 20000000, /* Nodes inferred, with calls and loop bodies expanded. */
    LIMIT_RANK = 64,              /* Of a declared or stored tensor. */
    LIMIT_TRACKED_ELEMENTS = 128, /* Larger tensors carry bounds instead; no refusal. */
};
