#include "client/help.h"

#include "client/options.h"
#include "render/page.h"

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
    enum { COLUMN = 32 };

    printf("%s.\n\nUsage: onnxlint-client %s [OPTION]...%s%s\n\n", command->summary, command->name,
           command->operands ? " " : "", command->operands ? command->operands : "");
    if (command->description) {
        print_wrapped(stdout, command->description, 0, 0);
        putchar('\n');
    }
    puts("Options:");
    for (const struct option_spec *spec = options_of(arena, command); spec->name; spec++) {
        int width = spec->letter ? printf("  -%c, ", spec->letter) : printf("      ");

        width += printf("--%s %s", spec->name, spec->value ? spec->value : "");
        width += printf("%*s", MAX(COLUMN - width, 1), "");
        print_wrapped(stdout, spec->help, width, COLUMN);
    }
}
