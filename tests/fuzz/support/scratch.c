#include "scratch.h"

#include "directory.h"
#include "onnxlint.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char directory[PATH_MAX];

static void require(bool has_worked, const char *what)
{
    if (has_worked)
        return;
    perror(what);
    abort();
}

void scratch_write(const char *name, const void *bytes, size_t length)
{
    /* A new file, because some file systems flush one that is truncated and written again. */
    unlink(name);

    FILE *file = fopen(name, "wb");
    require(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0, name);
}

void scratch_furnish(void)
{
    static const char config[] = "{\"rules\": {\"*\": \"on\"}}";
    uint8_t weights[1 << 14];

    for (size_t i = 0; i < sizeof weights; i++)
        weights[i] = (uint8_t)(i * i >> 8);
    scratch_write(ONNXLINT_CONFIG_NAME, config, strlen(config));
    scratch_write("weights.bin", weights, sizeof weights);
}

static void remove_directory(void)
{
    directory_remove(directory);
}

const char *scratch_enter(void)
{
    if (*directory)
        return directory;
    directory_enter_new("fuzz", directory);
    atexit(remove_directory);
    scratch_furnish();
    return directory;
}
