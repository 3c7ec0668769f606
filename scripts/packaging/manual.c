#include "scripts/packaging/reference.h"

#include <stdio.h>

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

static void write_options(struct arena *arena, const struct option_spec *specs,
                          const char *const *omitted)
{
    for (const struct option_spec *spec = specs; spec->name; spec++) {
        if (omitted && word_index(omitted, spec->name) >= 0)
            continue;
        fputs(".TP\n.B ", stdout);
        put_roff(arena_printf(arena, "%s--%s %s",
                              spec->letter ? arena_printf(arena, "-%c, ", spec->letter) : "",
                              spec->name, spec->value ? spec->value : ""));
        put_roff(arena_printf(arena, "%s.", spec->help));
    }
}

static void write_client(const struct program *program)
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
    FOR_USAGES (usage, program) {
        printf(".SS %s %s\n", usage->command, usage->operands ? usage->operands : "");
        put_roff(arena_printf(program->arena, "%s.", usage->summary));
        if (usage->description)
            put_roff(usage->description);
        write_options(program->arena, usage->options, WORDS("help", "version", "color"));
    }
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

static void write_daemon(const struct program *program)
{
    printf(".TH ONNXLINTD 1 \"\" \"onnxlint " ONNXLINT_VERSION "\"\n"
           ".SH NAME\nonnxlintd \\- %s\n"
           ".SH SYNOPSIS\n.B onnxlintd\n.RI [ OPTION ]...\n"
           ".SH DESCRIPTION\n",
           program->usages->summary);
    put_roff(program->usages->description);
    puts(".SH OPTIONS");
    write_options(program->arena, program->usages->options, NULL);
    puts(".SH SEE ALSO\n"
         ".BR onnxlint-client (1),\n"
         "and the manual in\n"
         ".IR share/doc/onnxlint .");
}

void write_manual(const struct program *program)
{
    (program->has_commands ? write_client : write_daemon)(program);
}
