#include "client/uri.h"

#include "base/buffer.h"

#include <ctype.h>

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
