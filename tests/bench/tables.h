/* The figures of the benchmark of commands: a row for each input, a column for each command. */
#pragma once

#include "inputs.h"
#include "measure.h"

struct column {
    const char *heading;
    const char *arguments; /* Of the client. */
    const char *method;    /* NULL if the column is not measured through the daemon. */
};

enum { COLUMNS = 15 };
extern const struct column columns[COLUMNS];

enum scale { SCALE_SMALL, SCALE_LARGE, SCALES };

enum route {
    ROUTE_LOCAL,
    ROUTE_SOCKET,
    ROUTE_SOCKET_CACHED,
    ROUTE_CLIENT, /* With a daemon at hand. */
    ROUTE_CLIENT_CACHED,
    ROUTES,
};

struct row {
    const struct input *input;
    int size; /* The larger. */
    struct cost costs[SCALES][COLUMNS][ROUTES];
};

/* As Markdown, on standard output. */
void tables_print(struct arena *arena, const struct row *rows, size_t n_rows);
