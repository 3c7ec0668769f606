#include "client/options.h"
#include "daemon/options.h"
#include "scripts/packaging/reference.h"

static void describe_client(struct program *program)
{
    program->has_commands = true;
    for (const struct command *const *at = command_table, *command; (command = *at); at++)
        *PUSH(program->arena, program->usages, program->n_usages) = (struct usage){
            command->name,    command->operands, command->description,
            command->summary, command->formats,  options_of(program->arena, command)};
}

static void describe_daemon(struct program *program)
{
    *PUSH(program->arena, program->usages, program->n_usages) =
        (struct usage){.description = daemon_description,
                       .summary = daemon_summary,
                       .options = daemon_option_specs};
}

int main(int argc, char **argv)
{
    static void (*const writers[])(const struct program *) = {write_manual, write_bash, write_zsh,
                                                              write_fish};
    static struct arena arena;
    int which = argc == 3 ? word_index(WORDS("onnxlint-client", "onnxlintd"), argv[1]) : -1;
    int kind = argc == 3 ? word_index(WORDS("man", "bash", "zsh", "fish"), argv[2]) : -1;

    if (which < 0 || kind < 0) {
        fputs("Usage: onnxlint-reference onnxlint-client|onnxlintd man|bash|zsh|fish\n", stderr);
        return STATUS_TROUBLE;
    }

    struct program program = {.arena = &arena, .name = argv[1]};
    (which ? describe_daemon : describe_client)(&program);
    writers[kind](&program);
    return fflush(stdout) == 0 ? STATUS_CLEAN : STATUS_TROUBLE;
}
