/* Names the files that get taken for a model, or saved in place of one. */
#include "format/encoding.h"
#include "format/load/loader.h"

#include <stdlib.h>
#include <strings.h>

enum { HEAD_BYTES = ENCODING_HEAD_BYTES };

#define EXPORT "Load it in PyTorch, and export it with torch.onnx.export."
#define WEIGHTS_ONLY "Load the weights into their model, and export that to ONNX."
#define TENSORFLOW "Convert it with tf2onnx."
#define UNPACK "Unpack it, and check the model inside."
#define RENAME(ending) "Give it a name that ends in " ending "."
#define MAGIC(offset, bytes) offset, sizeof(bytes) - 1, bytes

static const struct {
    size_t offset, length;
    const char *bytes, *what, *help;
} signatures[] = {
    {MAGIC(0, "GGUF"), "a GGUF model",
     "GGUF is llama.cpp's format. Export the original model to ONNX."},
    {MAGIC(4, "ORTM"), "a model in ONNX Runtime's own .ort format",
     "Check the .onnx file that it was converted from."},
    {MAGIC(4, "TFL3"), "a TensorFlow Lite model", TENSORFLOW},
    {MAGIC(4, "ET12"), "an ExecuTorch program",
     "Export the original model with torch.onnx.export."},
    {MAGIC(0, "\x89HDF\r\n\x1a\n"), "an HDF5 file, as Keras saves them", TENSORFLOW},
    {MAGIC(0, "ptrt"), "a TensorRT engine", "Check the .onnx file that it was built from."},
    {MAGIC(0, "ftrt"), "a TensorRT engine", "Check the .onnx file that it was built from."},
    {MAGIC(0, "\x93NUMPY"), "a NumPy array", NULL},
    {MAGIC(0, "\x80\x02\x8a\x0al\xfc\x9c"), "a PyTorch checkpoint (a pickle)", EXPORT},
    {MAGIC(0, "\x80\x02"), "a Python pickle", WEIGHTS_ONLY},
    {MAGIC(0, "\x80\x03"), "a Python pickle", WEIGHTS_ONLY},
    {MAGIC(0, "\x80\x04"), "a Python pickle", WEIGHTS_ONLY},
    {MAGIC(0, "\x80\x05"), "a Python pickle", WEIGHTS_ONLY},
    {MAGIC(0, "PK\x03\x04"), "a zip archive", UNPACK},
    {MAGIC(0, "\x1f\x8b"), "a gzip archive", UNPACK},
    {MAGIC(0, "\x28\xb5\x2f\xfd"), "a Zstandard archive", UNPACK},
    {MAGIC(0, "\xfd\x37zXZ"), "an xz archive", UNPACK},
    {MAGIC(0, "BZh"), "a bzip2 archive", UNPACK},
    {MAGIC(0, "7z\xbc\xaf"), "a 7-Zip archive", UNPACK},
    {MAGIC(257, "ustar"), "a tar archive", UNPACK},
    {MAGIC(0, "\x00\x05\x16\x07"),
     "an AppleDouble file, in which macOS keeps another file's attributes",
     "Delete it; the model is the file without \"._\" before its name."},
};

struct head {
    char bytes[HEAD_BYTES + 1];
    size_t length;
};

static bool head_has(const struct head *head, const char *text)
{
    return memmem(head->bytes, head->length, text, strlen(text));
}

static bool is_text(const struct head *head)
{
    for (size_t i = 0; i < head->length; i++)
        if ((unsigned char)head->bytes[i] < ' ' &&
            (!head->bytes[i] || !strchr("\t\r\n", head->bytes[i])))
            return false;
    return head->length > 0;
}

static struct foreign_format describe_pointer(struct arena *arena, const char *text)
{
    const char *size = strstr(text, "\nsize "), *what = "a Git LFS pointer";

    if (size)
        what = arena_printf(arena, "%s to %s of data that was not fetched", what,
                            text_of_bytes(arena, strtoull(size + strlen("\nsize "), NULL, 10)));
    return (struct foreign_format){
        what, "Run `git lfs install` and `git lfs pull` in the repository.", true};
}

static struct foreign_format describe_text(struct arena *arena, const struct head *head)
{
    const char *text = head->bytes + (starts_with(head->bytes, "\xef\xbb\xbf") ? 3 : 0);

    text += strspn(text, " \t\r\n");
    if (starts_with(text, "version https://git-lfs"))
        return describe_pointer(arena, text);
    if (*text == '<' && (strcasestr(text, "<!doctype html") || strcasestr(text, "<html")))
        return (struct foreign_format){
            "an HTML page",
            "The download saved a web page. Use the link to the raw file (on Hugging Face, "
            "/resolve/ in place of /blob/), and log in if the site asks for it.",
            true};
    if (starts_with(text, "<?xml"))
        return (struct foreign_format){
            "an XML document",
            "If it came from a download, it may hold the server's error. "
            "An OpenVINO model cannot be checked.",
            true};
    switch (encoding_of_head(head->bytes, head->length)) {
    case ENCODING_TEXT:
        return (struct foreign_format){"in ONNX's text syntax", RENAME(".onnxtxt"), false};
    case ENCODING_PBTXT:
        return (struct foreign_format){"in protobuf's text format", RENAME(".txtpb"), false};
    case ENCODING_JSON:
        return (struct foreign_format){"a model written as JSON", RENAME(".onnxjson"), false};
    case ENCODING_BINARY:
        break;
    }
    return (struct foreign_format){
        *text == '{' || *text == '[' ? "JSON text" : "plain text",
        "Open it: a failed download leaves the server's message in place of the file.", true};
}

struct foreign_format sniff_format(struct arena *arena, const struct source *source)
{
    struct head head = {.length = MIN(source->size, HEAD_BYTES)};

    source_read(arena, source, 0, head.bytes, head.length);
    if (starts_with(head.bytes, "PK\x03\x04") && head_has(&head, "data.pkl"))
        return (struct foreign_format){"a PyTorch checkpoint (a zip archive)", EXPORT, false};
    if (head.length > 9 && memcmp(head.bytes + 4, "\0\0\0\0{", 5) == 0)
        return (struct foreign_format){"a safetensors file, which holds weights and no graph",
                                       WEIGHTS_ONLY, false};
    for (size_t i = 0; i < ARRAY_LEN(signatures); i++)
        if (memcmp(head.bytes + signatures[i].offset, signatures[i].bytes, signatures[i].length) ==
            0)
            return (struct foreign_format){signatures[i].what, signatures[i].help, false};
    if (head_has(&head, "\x12\x0bPlaceholder"))
        return (struct foreign_format){"a TensorFlow graph", TENSORFLOW, false};
    return is_text(&head) ? describe_text(arena, &head) : (struct foreign_format){0};
}
