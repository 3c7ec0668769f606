/* The language server's stream of `Content-Length: N` headers and bodies, cut into messages. */
#pragma once

#include "service/inbox.h"

enum { LIMIT_LSP_HEADER_BYTES = 4096, LIMIT_LSP_MESSAGE_BYTES = 64 << 20 };

/* A zeroed one is ready for use. */
struct framing {
    struct inbox input;
    bool is_in_body, is_skipping;
    uint64_t n_awaited; /* Bytes of the body. */
};

enum frame_kind {
    FRAME_NONE, /* More input is needed. */
    FRAME_MESSAGE,
    FRAME_TOO_LONG, /* The body is only its start. */
    FRAME_TAIL,     /* The end of a message that was too long. */
    FRAME_BROKEN,   /* There is no telling where the next message starts. */
};

struct frame {
    enum frame_kind kind;
    char *body; /* Good until the next feed. */
    size_t length;
};

void framing_feed(struct framing *framing, const char *bytes, size_t length);
struct frame framing_next(struct framing *framing);
void framing_free(struct framing *framing);
