#include "client/command.h"

#include "base/unicode.h"

#include <errno.h>
#include <stdlib.h>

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

static void complain_with(const char *format, va_list arguments)
{
    struct arena arena = {0};

    /* Results written so far come first where both streams go to one place. */
    flush_output();
    fprintf(stderr, "onnxlint-client: %s\n",
            text_inert(&arena, arena_vprintf(&arena, format, arguments)));
    arena_free(&arena);
}

void complain(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    complain_with(format, arguments);
    va_end(arguments);
}

void usage_error(const struct invocation *call, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    complain_with(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try 'onnxlint-client %s%s--help'.\n", call->command ? call->command->name : "",
            call->command ? " " : "");
    _Exit(STATUS_TROUBLE);
}
