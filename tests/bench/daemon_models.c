#include "daemon_models.h"

#include <err.h>
#include <stdio.h>

#define HEADER "<ir_version: 10, opset_import: [\"\" : 17]>\n"

static FILE *create(const char *name)
{
    FILE *file = fopen(name, "we");

    if (!file)
        err(1, "%s", name);
    return file;
}

static void finish(FILE *file, const char *name)
{
    if (ferror(file) || fclose(file) != 0)
        err(1, "%s", name);
}

void write_chain(const char *name, int n_nodes, bool is_broken)
{
    FILE *file = create(name);

    fprintf(file, HEADER "g (float[N,8] t0) => (float[N,8] t%d) {\n", n_nodes);
    for (int i = 0; i < n_nodes; i++)
        fprintf(file, "t%d = Add(t%d, %c0)\n", i + 1, i, is_broken && i == 0 ? 'u' : 't');
    fputs("}\n", file);
    finish(file, name);
}

void write_heavy(const char *name, const char *data, int64_t bytes)
{
    static float block[1 << 18];
    int64_t n_blocks = bytes / (int64_t)sizeof block, count = n_blocks * (int64_t)ARRAY_LEN(block);
    FILE *file = create(data);

    for (size_t i = 0; i < ARRAY_LEN(block); i++)
        block[i] = (float)(i % 1000) / 1000;
    for (int64_t i = 0; i < n_blocks; i++)
        fwrite(block, sizeof block, 1, file);
    finish(file, data);

    file = create(name);
    fprintf(file,
            HEADER "g (float[1] x) => (float[%" PRId64 "] y)\n"
                   "<float[%" PRId64 "] w = [\"location\": \"%s\"]> { y = Add(x, w) }\n",
            count, count, data);
    finish(file, name);
}
