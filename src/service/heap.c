#include "service/heap.h"

#include <stdarg.h>
#include <stdio.h>

void *must(void *allocated)
{
    if (!allocated) {
        fputs("onnxlint: out of memory\n", stderr);
        _Exit(2);
    }
    return allocated;
}

char *heap_printf(const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return must(length < 0 ? NULL : text);
}
