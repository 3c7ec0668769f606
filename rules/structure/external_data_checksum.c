#include "base/sha1.h"
#include "format/source.h"
#include "lint/rule.h"

#include <strings.h>

enum { CHUNK = 64 << 10 };

static const char *digest_of(struct arena *arena, uint8_t *chunk, const struct source *source,
                             uint64_t offset, uint64_t length)
{
    struct sha1 sum = sha1_start();
    char *digest = NEW_ARRAY(arena, char, SHA1_DIGITS + 1);

    for (; length > CHUNK; offset += CHUNK, length -= CHUNK) {
        arena_poll(arena);
        source_read(arena, source, offset, chunk, CHUNK);
        sha1_add(&sum, chunk, CHUNK);
    }
    source_read(arena, source, offset, chunk, length);
    sha1_finish(&sum, chunk, length, digest);
    return digest;
}

static bool is_checkable(const struct data_file *file)
{
    return file->checksum && file->summed->is_readable && file->checksum->length == SHA1_DIGITS &&
           strspn(file->checksum->text, "0123456789abcdefABCDEF") == SHA1_DIGITS;
}

/* The specification has the digest of the file. That of the tensor alone shows it sound too. */
static void check_model(struct lint *lint)
{
    const struct model *model = lint->model;
    uint8_t *chunk = NULL;

    for (uint32_t i = 0; !lint->settings->skip_weights && i < model->n_data_files; i++) {
        const struct data_file *file = model->data_files[i];

        if (!is_checkable(file))
            continue;
        chunk = chunk ? chunk : arena_take(lint->arena, CHUNK);

        const struct tensor *tensor = file->summed;
        const char *stated = file->checksum->text;
        const char *whole = digest_of(lint->arena, chunk, file->source, 0, file->source->size);
        if (strcasecmp(stated, whole) != 0 &&
            strcasecmp(stated, digest_of(lint->arena, chunk, file->source, tensor->offset,
                                         tensor->length)) != 0)
            lint_report(lint, at_tensor(tensor),
                        "external data file '%s' has the SHA-1 %s, but the model expects %s",
                        file->location->text, whole, stated);
    }
}

const struct rule rule_external_data_checksum = {
    .name = "external-data-checksum",
    .severity = SEVERITY_ERROR,
    .suggests_unfinished = true,
    .summary = "A file of external data does not have the checksum that the model gives for it.",
    .why = "Loaders do not verify it, so they run the model on damaged weights or on those of "
           "another export.",
    .help =
        "Download the data file again, and check that it came from the same export as the model.",
    .example_in_words = "A model.onnx.data that a later export has overwritten.",
    .check_model = check_model,
};
