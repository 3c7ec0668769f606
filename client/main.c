#include "base/suggest.h"
#include "client/help.h"
#include "client/options.h"

#include <errno.h>

static int show_version(void)
{
    puts("onnxlint-client " ONNXLINT_VERSION);
    return STATUS_CLEAN;
}

static const struct command *find_command(const struct invocation *call, const char *name)
{
    struct suggestion nearest = {.word = name};

    for (const struct command *const *command = command_table; *command; command++)
        if (same_text((*command)->name, name))
            return *command;
    for (const struct command *const *command = command_table; *command; command++)
        suggest_offer(&nearest, (*command)->name);
    if (strpbrk(name, "./"))
        usage_error(call, "'%s' is no command; did you mean 'check %s'?", name, name);
    if (*name == '-')
        usage_error(call, "options such as '%s' follow the command", name);
    usage_error(call, "unknown command '%s'%s", name, suggestion_text(call->arena, &nearest));
}

static int dispatch(struct invocation *call, int argc, char **argv)
{
    if (argc < 2) {
        help_overview(stderr);
        return STATUS_TROUBLE;
    }
    if (same_text(argv[1], "--version"))
        return show_version();
    if (word_index(WORDS("--help", "-h", "help"), argv[1]) >= 0) {
        if (argc > 2)
            help_command(call->arena, find_command(call, argv[2]));
        else
            help_overview(stdout);
        return STATUS_CLEAN;
    }

    call->command = find_command(call, argv[1]);
    call->line.command = call->command->name;
    line_parse(&call->line, options_of(call->arena, call->command), argc - 1, argv + 1);
    if (option_given(call, "version"))
        return show_version();
    if (option_given(call, "help")) {
        help_command(call->arena, call->command);
        return STATUS_CLEAN;
    }
    options_settle(call);
    return call->command->run(call);
}

int main(int argc, char **argv)
{
    static struct arena arena;
    static jmp_buf escape;

    arena.escape = &escape;
    if (setjmp(escape)) {
        complain("%s", arena.reason);
        return STATUS_TROUBLE;
    }

    int status =
        dispatch(&(struct invocation){.arena = &arena,
                                      .line = {.arena = &arena, .program = "onnxlint-client"}},
                 argc, argv);
    int error = flush_output();
    if (!error)
        return status;
    if (error != EPIPE)
        complain("cannot write the output: %s", strerror(error));
    return STATUS_TROUBLE;
}
