/* Text from a model or a path, which may hold any bytes, made safe to show. */
#pragma once

#include "base/arena.h"

/* The length of the character at `text`, which is not at its end. An invalid byte gives -1. */
size_t unicode_next(const char *text, int32_t *code);

/* Passes over ASCII that is never active, which is all of most names. Stops at the end too. */
static inline const char *text_skip_plain(const char *text)
{
    while (*text >= ' ' && *text <= '~' && *text != '#')
        text++;
    return text;
}

/* A quick proof that it is ASCII that needs no escape, in JSON or on a terminal. */
bool text_is_plain(const char *text, size_t length);

/*
 * With escapes, as "\x1b", for invalid bytes and for active characters: those that a terminal or a
 * log viewer could act on. May return `text` itself.
 */
const char *text_inert(struct arena *arena, const char *text);
/* The same for a line of JSON, with JSON's escapes. Invalid bytes stay. */
const char *text_inert_json(struct arena *arena, const char *json);
/* In terminal columns. */
size_t text_width(const char *text);
/* Drops a byte order mark, and turns UTF-16 that has one into UTF-8. NULL if that is invalid. */
const char *text_decode(struct arena *arena, const char *bytes, size_t *length);
/* The first `most` characters, with "..." in place of any more. */
const char *text_shortened(struct arena *arena, const char *text, size_t most);
