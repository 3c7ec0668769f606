/* What one job may ask of the engine. Past a limit it is refused. docs/files.md lists them. */
#pragma once

#define LIMIT_MEMORY ((size_t)2 << 30)

enum {
    LIMIT_NESTING = 64, /* Graphs within graphs, and types within types. */
    /* A graph is three messages below the one around it, and a type two. */
    LIMIT_MESSAGE_DEPTH = 5 * LIMIT_NESTING + 16,
    LIMIT_CALL_DEPTH = 128,         /* Functions calling functions. */
    LIMIT_NODE_VISITS = 5000000,    /* Nodes inferred, with calls and loop bodies expanded. */
    LIMIT_INLINED_NODES = 1000000,  /* Nodes that `fix` copies out of functions. */
    LIMIT_RANK = 64,                /* Of a declared or stored tensor. */
    LIMIT_ATTRIBUTES = 1024,        /* Of one node or function; they are searched one by one. */
    LIMIT_FINDINGS = 250000,        /* After the settings have left some out. */
    LIMIT_RESULT_BYTES = 256 << 20, /* As JSON; see json_limit_size. */
    LIMIT_CONDITIONS = 10000,       /* On sizes. Later ones count as unknown; no refusal. */
    LIMIT_TRACKED_ELEMENTS = 128,   /* Larger tensors carry bounds instead; no refusal. */
};
