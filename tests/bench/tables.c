#include "tables.h"

#include <stdio.h>

const struct column columns[COLUMNS] = {
    {"check", "check", "check"},
    {"json", "check --format json", NULL},
    {"jsonl", "check --format jsonl", NULL},
    {"sarif", "check --format sarif", NULL},
    {"github", "check --format github", NULL},
    {"skip", "check --skip-weights", NULL},
    {"shapes", "shapes", "shapes"},
    {"json", "shapes --format json", NULL},
    {"sizes", "sizes", "sizes"},
    {"info", "info", "info"},
    {"print", "print", NULL},
    {"graph", "graph", NULL},
    {"profile", "profile", "profile"},
    {"diff", "diff", NULL},
    {"fix", "fix --infer-shapes -o fixed.onnx", NULL},
};

enum figure { WALL, CPU, PEAK, CPU_GROWTH, PEAK_GROWTH };

/* A cell has a figure for each part, with slashes between them. */
static const struct table {
    const char *title;
    int n_parts;
    struct part {
        enum route route;
        enum figure figure;
    } parts[3];
} tables[] = {
    {"Wall time in ms", 1, {{ROUTE_LOCAL, WALL}}},
    {"CPU time in ms", 1, {{ROUTE_LOCAL, CPU}}},
    {"Peak memory in MB", 1, {{ROUTE_LOCAL, PEAK}}},
    {"Ten times the input: factor of CPU time / of memory",
     2,
     {{ROUTE_LOCAL, CPU_GROWTH}, {ROUTE_LOCAL, PEAK_GROWTH}}},
    {"The socket, wall time in ms: uncached / cached",
     2,
     {{ROUTE_SOCKET, WALL}, {ROUTE_SOCKET_CACHED, WALL}}},
    {"The daemon, uncached: CPU time in ms / peak memory in MB / factor of CPU time",
     3,
     {{ROUTE_SOCKET, CPU}, {ROUTE_SOCKET, PEAK}, {ROUTE_SOCKET, CPU_GROWTH}}},
    {"The client, wall time in ms: alone / with a daemon, uncached / cached",
     3,
     {{ROUTE_LOCAL, WALL}, {ROUTE_CLIENT, WALL}, {ROUTE_CLIENT_CACHED, WALL}}},
};

static double figure_of(const struct row *row, int column, struct part part)
{
    struct cost small = row->costs[SCALE_SMALL][column][part.route];
    struct cost large = row->costs[SCALE_LARGE][column][part.route];
    const double figures[] = {
        [WALL] = large.wall_ms,
        [CPU] = large.cpu_ms,
        [PEAK] = large.peak_mb,
        [CPU_GROWTH] = large.cpu_ms / small.cpu_ms,
        [PEAK_GROWTH] = large.peak_mb / small.peak_mb,
    };

    return figures[part.figure];
}

static bool has_column(const struct table *table, int column)
{
    return columns[column].method || table->parts[table->n_parts - 1].route == ROUTE_LOCAL;
}

static void print_cell(const struct table *table, const struct row *row, int column)
{
    bool was_measured = row->costs[SCALE_LARGE][column][ROUTE_LOCAL].wall_ms > 0;

    for (int i = 0; was_measured && i < table->n_parts; i++) {
        double figure = figure_of(row, column, table->parts[i]);

        printf("%s%.*f", i ? "/" : " ", figure < 0.995 ? 2 : figure < 9.95, figure);
    }
    printf(" |");
}

static void print_table(const struct table *table, const struct row *rows, size_t n_rows)
{
    printf("\n### %s\n\n| Input |", table->title);
    for (int i = 0; i < COLUMNS; i++)
        if (has_column(table, i))
            printf(" %s |", columns[i].heading);
    printf("\n| --- |");
    for (int i = 0; i < COLUMNS; i++)
        if (has_column(table, i))
            printf(" --: |");
    for (const struct row *row = rows; row < rows + n_rows; row++) {
        printf("\n| %s |", row->input->name);
        for (int i = 0; i < COLUMNS; i++)
            if (has_column(table, i))
                print_cell(table, row, i);
    }
    putchar('\n');
}

void tables_print(struct arena *arena, const struct row *rows, size_t n_rows)
{
    printf("| Input | At the larger size |\n| --- | --- |\n");
    for (const struct row *row = rows; row < rows + n_rows; row++)
        printf("| %s | %s %s |\n", row->input->name, text_of_count(arena, (uint64_t)row->size),
               row->input->description);
    for (size_t i = 0; i < ARRAY_LEN(tables); i++)
        print_table(&tables[i], rows, n_rows);
}
