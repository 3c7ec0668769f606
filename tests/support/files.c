/* Files and commands in the test's directory. */
#include "harness.h"

#include "base/files.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>

const char *test_path(const char *name)
{
    return path_absolute(test_arena(), name);
}

void write_bytes(const char *name, const void *bytes, size_t length)
{
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(arena_strndup(test_arena(), name, (size_t)(slash - name)), 0777);

    FILE *file = fopen(name, "wb");
    ck_assert_msg(file, "cannot write %s", name);
    ck_assert(!length || fwrite(bytes, length, 1, file) == 1);
    ck_assert(fclose(file) == 0);
    keep_seed(name, bytes, length);
}

void write_text(const char *name, const char *text)
{
    write_bytes(name, text, strlen(text));
}

void write_config(const char *name, const char *json)
{
    write_text(name, replaced(json, '\'', '"'));
}

const char *read_file(const char *name, size_t *length)
{
    struct buffer contents = {.arena = test_arena()};
    FILE *file = fopen(name, "rb");
    char block[4096];

    ck_assert_msg(file, "cannot read %s", name);
    for (size_t got; (got = fread(block, 1, sizeof block, file));)
        buffer_append(&contents, block, got);
    fclose(file);
    if (length)
        *length = contents.length;
    return buffer_text(&contents);
}

struct run run_shell(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *command = arena_vprintf(test_arena(), format, arguments);
    va_end(arguments);

    /* Beside the test's directory, which stays as the command leaves it. */
    const char *out = formatted("%s.out", test_path(".")),
               *err = formatted("%s.err", test_path("."));
    int status = system(formatted("(%s\n) </dev/null >'%s' 2>'%s'", command, out, err));
    return (struct run){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                        read_file(out, NULL), read_file(err, NULL)};
}

void shell(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *command = arena_vprintf(test_arena(), format, arguments);
    va_end(arguments);

    struct run run = run_shell("%s", command);
    ck_assert_msg(run.status == 0, "%s: %d: %s%s", command, run.status, run.out, run.err);
}

const char *model_at(int opset, const char *graph)
{
    return formatted("<ir_version: 10, opset_import: [\"\" : %d]>\n%s", opset, graph);
}
