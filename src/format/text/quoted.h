/* The strings of protobuf's text format and of JSON. Each function passes over the next string. */
#pragma once

#include "base/buffer.h"
#include "format/text/scan.h"

/* Appends its bytes. The escapes are C's, and JSON's, which differ only in surrogate pairs. */
void quoted_append(struct buffer *out, struct scanner *in);
/* Appends the bytes that it spells in base 64, in either alphabet. */
void quoted_append_base64(struct buffer *out, struct scanner *in);
