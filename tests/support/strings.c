/* Texts, in the test's arena. */
#include "harness.h"

#include <stdlib.h>

const char *formatted(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *text = arena_vprintf(test_arena(), format, arguments);
    va_end(arguments);
    return text;
}

const char *replaced(const char *text, char from, char to)
{
    char *copy = arena_strdup(test_arena(), text);

    for (char *at = copy; (at = strchr(at, from));)
        *at = to;
    return copy;
}

static int compare_lines(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *sorted_and_joined(const char **lines, size_t count, const char *separator)
{
    struct buffer text = {.arena = test_arena()};

    if (count)
        qsort(lines, count, sizeof *lines, compare_lines);
    for (size_t i = 0; i < count; i++)
        buffer_printf(&text, "%s%s", i ? separator : "", lines[i]);
    return buffer_text(&text);
}
