#include "fix/final_form.h"

#include "format/text/map.h"
#include "os/memory_stream.h"
#include "print/comments.h"
#include "print/print.h"

static enum encoding encoding_of(const struct model *model)
{
    return model->text ? model->text->encoding : ENCODING_BINARY;
}

static void print_result(const struct session *session, FILE *stream, enum encoding encoding)
{
    const struct model *model = session->result.model;
    struct print_options options = {.purpose = PRINT_TO_REWRITE, .keeps_controls = true};

    if (encoding_of(session->original) == ENCODING_TEXT)
        options.comments = comments_gather(session->original);
    else if (!model->n_data_files)
        options.purpose = PRINT_TO_CONVERT;

    if (encoding == ENCODING_JSON)
        print_json(stream, model);
    else if (encoding == ENCODING_PBTXT)
        print_pbtxt(stream, model, true);
    else
        print_text(stream, model, options);
}

static void free_stream(void *stream)
{
    memory_stream_free(stream);
}

static struct source text_of_result(const struct session *session, struct arena *arena,
                                    enum encoding encoding)
{
    struct memory_stream *text = NEW(arena, struct memory_stream);

    arena_defer(arena, free_stream, text);
    print_result(session, memory_stream_open(arena, text), encoding);
    memory_stream_finish(arena, text);
    return (struct source){.fd = -1, .bytes = (const uint8_t *)text->bytes, .size = text->length};
}

const struct source *final_form(struct session *session, struct arena *arena,
                                enum encoding encoding)
{
    const char *path = session->original->path;
    bool is_converted = encoding != encoding_of(session->original);

    if (encoding == ENCODING_BINARY)
        return session->result.model->source;

    const char *lost = is_converted ? print_omissions(session->result.model, encoding) : NULL;
    session->fixer.repair = "format";
    if (lost)
        fixer_log(&session->fixer,
                  "left out the model's %s, for which the output's form has no place", lost);

    struct source text = {.path = path, .fd = -1, .size = (uint64_t)stamp_of_path(path).size};
    if (session->n_commits || is_converted)
        text = text_of_result(session, arena, encoding);
    return arena_copy(arena, &text, 1, sizeof text);
}
