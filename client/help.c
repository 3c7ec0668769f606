#include "client/help.h"

#include "client/options.h"

void help_overview(FILE *out)
{
    fputs("Finds what is wrong with an ONNX model, why, and how to mend it.\n\n"
          "Usage: onnxlint-client COMMAND [OPTION]... [OPERAND]...\n\n"
          "Commands:\n",
          out);
    for (const struct command *const *command = command_table; *command; command++)
        fprintf(out, "  %-12s %s\n", (*command)->name, (*command)->summary);
    fputs("\nStart with 'onnxlint-client check model.onnx'.\n"
          "'onnxlint-client COMMAND --help' lists a command's options.\n",
          out);
}

void help_command(struct arena *arena, const struct command *command)
{
    printf("%s.\n\nUsage: onnxlint-client %s [OPTION]...%s%s\n\n", command->summary, command->name,
           command->operands ? " " : "", command->operands ? command->operands : "");
    print_options(command->description, options_of(arena, command));
}
