/*
 * Hands protobuf-c one small message at a time. It copies all it sees, recurses without limit and
 * merges in quadratic time, so it gets a checked copy without payloads, nested graphs or repeats.
 */
#pragma once

#include "base/buffer.h"
#include "format/wire.h"

#include <onnx.pb-c.h>

/* A set of fields, all of which ONNX numbers below 32. */
#define FIELD_BIT(number) ((uint32_t)1 << (number))

static inline bool field_is_among(const struct wire_field *field, uint32_t set)
{
    return field_number(field) < 32 && (set & FIELD_BIT(field_number(field)));
}

struct decoder {
    struct window *window;
    struct arena *scratch;
    struct buffer copy;
    int depth; /* Of messages within messages, in the one being copied or checked. */
};

/* The message less the fields in `omitted`. It lasts until the next call. */
const void *decode_message(struct decoder *decoder, const ProtobufCMessageDescriptor *descriptor,
                           struct wire message, uint32_t omitted);
/* Passes over a field that nothing reads. Damage within it still stops other programs. */
void decode_skip(struct decoder *decoder, const ProtobufCMessageDescriptor *parent,
                 const struct wire_field *field);

/*
 * Most types, attributes and tensor headers of a model repeat byte for byte, so each is decoded
 * once and then found by its bytes. Set `keys.arena` in a zeroed memo before use.
 */
struct memo {
    struct names keys;
    const void **values;
    size_t n_values;
    const void *unkept;
};

enum { MEMO_KEY_BYTES = 192 };

/* Set `length` to 0 to start. It passes MEMO_KEY_BYTES if the message is too long to keep. */
struct memo_key {
    size_t length;
    uint8_t bytes[MEMO_KEY_BYTES];
};

static inline void memo_key_add(struct memo_key *key, const void *bytes, size_t length)
{
    if (key->length + length <= MEMO_KEY_BYTES)
        memcpy(key->bytes + key->length, bytes, length);
    key->length += length;
}

static inline void memo_key_add_span(struct memo_key *key, struct window *window, struct span span)
{
    if (key->length + span.length <= MEMO_KEY_BYTES)
        memo_key_add(key, window_bytes(window, span), span.length);
    else
        key->length += span.length;
}

/* Where the decoded value is kept: NULL until the caller sets it, before the memo's next use. */
const void **memo_slot(struct memo *memo, const void *key, size_t length);
