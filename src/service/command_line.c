#include "service/command_line.h"

#include "base/buffer.h"
#include "base/suggest.h"
#include "base/terminal.h"
#include "base/unicode.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>

struct given_option {
    const char *name, *value;
};

void line_refuse(const struct command_line *line, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *reason = arena_vprintf(line->arena, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "%s: %s\nTry '%s %s%s--help'.\n", line->program,
            text_inert(line->arena, reason), line->program, line->command ? line->command : "",
            line->command ? " " : "");
    _Exit(STATUS_TROUBLE);
}

static _Noreturn void refuse_option(const struct command_line *line,
                                    const struct option_spec *specs, const char *word)
{
    const char *name = word + strspn(word, "-");
    struct suggestion nearest = {.word = arena_strndup(line->arena, name, strcspn(name, "="))};

    for (; specs->name; specs++)
        suggest_offer(&nearest, specs->name);
    if (nearest.best && same_text(nearest.best, nearest.word))
        line_refuse(line, "--%s takes no value", nearest.best);
    if (nearest.best)
        line_refuse(line, "unknown option '%s'; did you mean --%s?", word, nearest.best);
    line_refuse(line, "%s has no option '%s'", line->command ? line->command : "it", word);
}

void line_parse(struct command_line *line, const struct option_spec *specs, int argc, char **argv)
{
    enum { OPERAND = 1, FIRST_CODE = 256 };
    struct buffer letters = {.arena = line->arena};
    struct option *table = NULL;
    int count = 0;

    buffer_puts(&letters, "-:");
    for (const struct option_spec *spec = specs; spec->name; spec++) {
        int code = spec->letter ? spec->letter : FIRST_CODE + count;

        *PUSH(line->arena, table, count) = (struct option){spec->name, !!spec->value, NULL, code};
        if (spec->letter)
            buffer_printf(&letters, "%c%s", spec->letter, spec->value ? ":" : "");
    }
    (void)PUSH(line->arena, table, count);

    for (int code, at = 1; (code = getopt_long(argc, argv, letters.data, table, NULL)) != -1;
         at = optind) {
        if (code == ':')
            line_refuse(line, "%s needs a value", argv[at]);
        if (code == '?')
            refuse_option(line, specs, argv[at]);
        if (code == OPERAND)
            *PUSH(line->arena, line->operands.items, line->operands.count) = optarg;
        for (const struct option *entry = table; entry->name; entry++)
            if (entry->val == code)
                *PUSH(line->arena, line->given, line->n_given) =
                    (struct given_option){entry->name, optarg ? optarg : ""};
    }
    while (optind < argc)
        *PUSH(line->arena, line->operands.items, line->operands.count) = argv[optind++];
}

const char *line_value(const struct command_line *line, const char *name)
{
    for (size_t i = line->n_given; i-- > 0;)
        if (same_text(line->given[i].name, name))
            return line->given[i].value;
    return NULL;
}

struct word_list line_values(const struct command_line *line, const char *name)
{
    struct word_list values = {0};

    for (size_t i = 0; i < line->n_given; i++)
        if (same_text(line->given[i].name, name))
            *PUSH(line->arena, values.items, values.count) = line->given[i].value;
    return values;
}

bool read_size(const char **text, int64_t *size)
{
    const char *start = *text + strspn(*text, " ");
    char *end;

    errno = 0;
    *size = strtoll(start, &end, 10);
    *text = end + strspn(end, " ");
    return *start >= '0' && *start <= '9' && !errno;
}

int64_t line_int(const struct command_line *line, const char *name, int64_t fallback,
                 int64_t lowest, int64_t highest)
{
    const char *text = line_value(line, name), *rest = text;
    int64_t value = fallback;

    if (text && (!read_size(&rest, &value) || *rest || value < lowest || value > highest))
        line_refuse(line, "--%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
                    name, lowest, highest, text);
    return value;
}

int line_choice(const struct command_line *line, const char *name, const char *const *choices)
{
    const char *value = line_value(line, name);
    int index = value ? word_index(choices, value) : 0;

    if (index < 0)
        line_refuse(line, "--%s takes %s, not '%s'", name,
                    text_of_choices(line->arena, choices, ""), value);
    return index;
}

void print_options(const char *description, const struct option_spec *specs)
{
    enum { COLUMN = 32 };

    if (description) {
        print_wrapped(stdout, description, 0, 0);
        putchar('\n');
    }
    puts("Options:");
    for (const struct option_spec *spec = specs; spec->name; spec++) {
        int width = spec->letter ? printf("  -%c, ", spec->letter) : printf("      ");

        width += printf("--%s %s", spec->name, spec->value ? spec->value : "");
        width += printf("%*s", MAX(COLUMN - width, 1), "");
        print_wrapped(stdout, spec->help, width, COLUMN);
    }
}
