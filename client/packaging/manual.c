#include "client/packaging/reference.h"

static void put_roff(const char *text)
{
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (*text == '-' || *text == '\\')
            fputs(*text == '-' ? "\\-" : "\\e", stdout);
        else if (*text == '\n')
            fputs("\n.br\n\\&", stdout);
        else
            putchar(*text);
    }
    putchar('\n');
}

static void write_command(struct arena *arena, const struct command *command)
{
    printf(".SS %s %s\n", command->name, command->operands ? command->operands : "");
    put_roff(arena_printf(arena, "%s.", command->summary));
    if (command->description)
        put_roff(command->description);
    for (const struct option_spec *spec = options_of(arena, command); spec->name; spec++) {
        if (word_index(WORDS("help", "version", "color"), spec->name) >= 0)
            continue;
        fputs(".TP\n.B ", stdout);
        put_roff(arena_printf(arena, "%s--%s %s",
                              spec->letter ? arena_printf(arena, "-%c, ", spec->letter) : "",
                              spec->name, spec->value ? spec->value : ""));
        put_roff(arena_printf(arena, "%s.", spec->help));
    }
}

void write_manual(struct arena *arena)
{
    puts(".TH ONNXLINT-CLIENT 1 \"\" \"onnxlint " ONNXLINT_VERSION "\"\n"
         ".SH NAME\n"
         "onnxlint-client \\- check, inspect and repair ONNX models\n"
         ".SH SYNOPSIS\n"
         ".B onnxlint-client\n"
         ".I COMMAND\n"
         ".RI [ OPTION \"]... [\" OPERAND ]...\n"
         ".SH DESCRIPTION\n"
         "Tells every fault in a model with its cause and remedy, the shape of every tensor, and\n"
         "which input sizes work. Every command takes\n"
         ".BR \\-\\-help \", \" \\-\\-version \" and \" \"\\-\\-color auto|always|never\" .\n"
         ".SH COMMANDS");
    for (const struct command *const *command = command_table; *command; command++)
        write_command(arena, *command);
    puts(".SH EXIT STATUS\n"
         "0 with no finding at or above the threshold; 1 with one; 2 for bad usage, a file that\n"
         "could not be read or a limit passed.\n"
         ".SH ENVIRONMENT\n"
         ".TP\n.B ONNXLINT_SOCKET\nThe daemon's socket.\n"
         ".TP\n.B NO_COLOR\nTurns colour off.\n"
         ".SH FILES\n"
         ".TP\n.I .onnxlint.json\nSettings, found in the model's directory or one above it.\n"
         ".SH SEE ALSO\n"
         ".BR onnxlintd (1),\n"
         "and the manual in\n"
         ".IR share/doc/onnxlint .");
}
