#include "client/command.h"

#include "base/unicode.h"

#include <errno.h>

#define ENTRY(stem) extern const struct command command_##stem;
#include "commands.inc"
#undef ENTRY

const struct command *const command_table[] = {
#define ENTRY(stem) &command_##stem,
#include "commands.inc" // NOLINT(readability-duplicate-include)
    NULL,
};

int flush_output(void)
{
    /* The stream remembers that it failed, but not why. */
    static atomic_int error;

    if ((fflush(stdout) != 0 || ferror(stdout)) && !error)
        error = errno ? errno : EIO;
    return error;
}

void complain(const char *format, ...)
{
    struct arena arena = {0};
    va_list arguments;

    /* Results written so far come first where both streams go to one place. */
    flush_output();
    va_start(arguments, format);
    fprintf(stderr, "onnxlint-client: %s\n",
            text_inert(&arena, arena_vprintf(&arena, format, arguments)));
    va_end(arguments);
    arena_free(&arena);
}
