#include "client/uri.h"

#include "base/buffer.h"
#include "base/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

const char *uri_of_path(struct arena *arena, const char *path)
{
    struct buffer uri = {.arena = arena};

    buffer_puts(&uri, *path == '/' ? "file://" : "");
    for (; *path; path++) {
        if (isalnum((unsigned char)*path) || strchr("/-._~", *path))
            buffer_append(&uri, path, 1);
        else
            buffer_printf(&uri, "%%%02X", (unsigned char)*path);
    }
    return buffer_text(&uri);
}

/* What follows the scheme and the host. */
static const char *local_part(const char *uri)
{
    for (const char *const *start = WORDS("file:///", "file://localhost/"); *start; start++)
        if (strncasecmp(uri, *start, strlen(*start)) == 0)
            return uri + strlen(*start) - 1;
    return starts_with(uri, "file:/") && uri[6] != '/' ? uri + 5 : NULL;
}

const char *uri_to_path(struct arena *arena, const char *uri)
{
    const char *at = uri ? local_part(uri) : NULL;
    struct buffer path = {.arena = arena};

    if (!at)
        return NULL;
    for (; *at; at++) {
        char byte = *at;

        if (byte == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        if (!byte)
            return NULL;
        buffer_append(&path, &byte, 1);
    }
    return path_absolute(arena, buffer_text(&path));
}
