#include "format/encoding.h"

#include <strings.h>

enum claim {
    CLAIM_OURS,
    CLAIM_SHARED, /* Such as Triton's config.pbtxt and Piper's voice.onnx.json. */
    CLAIM_NONE,   /* A model only if the user names it. */
};

static const struct ending {
    char text[12];
    enum encoding encoding;
    enum claim claim;
} endings[] = {
    {".onnx", ENCODING_BINARY, CLAIM_OURS},      {".onnxtxt", ENCODING_TEXT, CLAIM_OURS},
    {".onnxtext", ENCODING_TEXT, CLAIM_OURS},    {".onnxjson", ENCODING_JSON, CLAIM_OURS},
    {".onnx.json", ENCODING_JSON, CLAIM_SHARED}, {".json", ENCODING_JSON, CLAIM_NONE},
    {".txtpb", ENCODING_PBTXT, CLAIM_SHARED},    {".textproto", ENCODING_PBTXT, CLAIM_SHARED},
    {".prototxt", ENCODING_PBTXT, CLAIM_SHARED}, {".pbtxt", ENCODING_PBTXT, CLAIM_SHARED},
    {"", ENCODING_BINARY, CLAIM_NONE},
};

static const struct ending *ending_of(const char *path)
{
    size_t length = strlen(path);
    const struct ending *ending = endings;

    while (length < strlen(ending->text) ||
           strcasecmp(path + length - strlen(ending->text), ending->text) != 0)
        ending++;
    return ending;
}

enum encoding encoding_of_name(const char *path)
{
    return ending_of(path)->encoding;
}

/* The ASCII of a text in UTF-8 or UTF-16, without its comment lines. False if it is no text. */
static bool copy_ascii(char *out, const uint8_t *bytes, size_t length)
{
    bool is_wide =
        length > 1 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
    bool starts_line = true, in_comment = false;

    for (size_t i = 0; i < length; i++) {
        char c = (char)bytes[i];

        if (bytes[i] > 0x7f || (is_wide && !c))
            continue;
        if (c < ' ' && c != '\t' && c != '\r' && c != '\n' && !(is_wide && i > 64))
            return false;
        in_comment = (in_comment && c != '\r' && c != '\n') || (starts_line && c == '#');
        starts_line = c == '\r' || c == '\n' || (starts_line && c <= ' ');
        if (!in_comment && c > ' ')
            *out++ = c;
    }
    *out = '\0';
    return true;
}

enum encoding encoding_of_head(const void *bytes, size_t length)
{
    static const char fields[][16] = {"ir_version", "irVersion", "opset_import", "opsetImport",
                                      "op_type",    "opType",    "elem_type",    "elemType"};
    char text[ENCODING_HEAD_BYTES + 1];
    bool names_field = false;

    if (!copy_ascii(text, bytes, MIN(length, ENCODING_HEAD_BYTES)))
        return ENCODING_BINARY;
    for (size_t i = 0; i < ARRAY_LEN(fields); i++)
        names_field |= strstr(text, fields[i]) != NULL;
    if (*text == '{')
        return names_field ? ENCODING_JSON : ENCODING_BINARY;
    if (*text == '<')
        return names_field && !strchr("!?h", text[1]) ? ENCODING_TEXT : ENCODING_BINARY;

    char after_word = text[strspn(text, "abcdefghijklmnopqrstuvwxyz_")];
    if (names_field && (after_word == ':' || after_word == '{'))
        return ENCODING_PBTXT;
    return strstr(text, ")=>(") ? ENCODING_TEXT : ENCODING_BINARY;
}

enum encoding encoding_of_file(const char *path, const void *head, size_t length)
{
    const struct ending *ending = ending_of(path);

    if (ending->claim == CLAIM_OURS || encoding_of_head(head, length) == ending->encoding)
        return ending->encoding;
    return ENCODING_BINARY;
}

bool path_may_be_model(const char *path)
{
    return ending_of(path)->claim != CLAIM_NONE;
}
