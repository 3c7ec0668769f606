/*
 * One repair can uncover the need for another, so repairs run in rounds. Each round's edits are
 * written to a draft, which is read like any other model; the last draft becomes the output.
 */
#include "fix/draft.h"
#include "fix/external.h"
#include "fix/verdict.h"
#include "format/load.h"
#include "lint/lint.h"
#include "print/comments.h"
#include "print/print.h"

#include <stdlib.h>

enum { MOST_ROUNDS = 16 };

struct session {
    struct arena *arena;
    const struct rule *const *rules;
    const struct fix_request *request;
    const struct model *original;
    struct settings settings; /* The user's, without sizes and without reading the weights. */
    const char *draft_target;
    struct fix_result result;

    /* The model as it stands. */
    struct lint lint;
    struct draft *draft; /* NULL while it is the original. */
    struct fixer fixer;
};

static void start_round(struct session *session, struct model *model,
                        const struct inference_options *sizes)
{
    struct arena *arena = model->arena;
    const struct inference *inference = inference_run(model, sizes);

    session->result.model = model;
    session->lint = (struct lint){.arena = arena,
                                  .model = model,
                                  .settings = &session->settings,
                                  .inference = inference,
                                  .pool = inference->pool,
                                  .weights = weights_open(arena, model, (struct scan_options){0},
                                                          session->settings.skip_weights)};
    session->fixer = (struct fixer){
        .arena = arena,
        .lint = &session->lint,
        .model = model,
        .splice = splice_new(model->window),
        .request = session->request,
        .result = &session->result,
        .result_arena = session->arena,
        .claims = {.arena = arena},
        .stems = {.arena = arena},
    };
}

static struct dependencies *unwatched(struct arena *arena)
{
    return arena_copy(arena, &(struct dependencies){.arena = arena}, 1,
                      sizeof(struct dependencies));
}

static void adopt(struct session *session, struct draft *draft, struct model *model)
{
    if (!model->graph)
        arena_refuse(session->arena, REFUSAL_UNREADABLE, "the repaired model cannot be read back");
    if (session->draft)
        arena_free(session->draft->arena);
    session->draft = draft;
    start_round(session, model, &session->settings.sizes);
}

/* Writes the round's edits and reads the result, with its external data beside `path`. */
static void rewrite(struct session *session, const char *path)
{
    struct arena *arena = arena_scratch(session->arena);
    struct draft *draft = draft_open(arena, session->draft_target);

    draft_finish(draft, splice_write(session->fixer.splice, draft->source.fd));
    adopt(session, draft, model_load_source(arena, path, &draft->source, unwatched(arena)));
}

static bool end_round(struct session *session, const char *path)
{
    if (splice_is_empty(session->fixer.splice))
        return false;
    rewrite(session, path);
    return true;
}

static void run_repairs(struct session *session)
{
    const char *path = session->original->path;
    struct fixer *fixer = &session->fixer;

    /* These come first, since an exposed tensor keeps its nodes alive. */
    pin_sizes(fixer);
    expose_values(fixer);
    end_round(session, path);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        lint_run(&session->lint, session->rules);
        fix_mark_findings(&session->lint);
        mend_findings(fixer);
        if (!end_round(session, path))
            break;
    }

    /* Inference now sees through the nodes that were repaired. */
    write_shapes(fixer);
    pin_sizes(fixer);
    name_nodes(fixer);
    strip_docs(fixer);
    end_round(session, path);
    make_names_safe(fixer);
    end_round(session, path);
}

static void free_text(void *text)
{
    free(*(char **)text);
}

static void close_stream(void *stream)
{
    fclose(stream);
}

static struct source text_of_model(struct session *session, struct arena *arena)
{
    char **text = NEW(arena, char *);
    size_t *length = NEW(arena, size_t);

    arena_defer(arena, free_text, text);

    FILE *stream = open_memstream(text, length);
    if (!stream)
        arena_refuse(arena, REFUSAL_LIMIT, "out of memory");
    arena_defer(arena, close_stream, stream);
    print_text(stream, session->result.model,
               (struct print_options){.purpose = PRINT_TO_REWRITE,
                                      .keeps_controls = true,
                                      .comments = comments_gather(session->original)});
    if (fflush(stream) != 0 || ferror(stream))
        arena_refuse(arena, REFUSAL_LIMIT, "out of memory");
    return (struct source){.fd = -1, .bytes = (const uint8_t *)*text, .size = *length};
}

/* Gives the output its final form: text again for a text model, and a plain copy if untouched. */
static void finish_draft(struct session *session, const char *output)
{
    bool is_text = path_is_text_model(output);

    if (session->draft && !is_text)
        return;

    struct arena *arena = arena_scratch(session->arena);
    struct draft *draft = draft_open(arena, output);
    struct source source = *session->original->source;

    if (session->draft)
        source = text_of_model(session, arena);
    else if (is_text)
        source = (struct source){source.path, -1, NULL, (uint64_t)stamp_of_path(source.path).size};
    draft_finish(draft, splice_copy(arena, &source, draft->source.fd));
    if (session->draft)
        adopt(session, draft,
              model_load(arena, output, (const char *)source.bytes, source.size, unwatched(arena)));
    session->draft = draft;
}

static void check_unchanged(struct session *session)
{
    const struct dependency *file = dependencies_changed(session->request->dependencies);

    if (file)
        arena_refuse(session->arena, REFUSAL_UNREADABLE,
                     "'%s' changed meanwhile; nothing was written", file->path);
}

static void write_output(struct session *session)
{
    const char *output = session->request->output;
    bool *is_kept = NEW(session->arena, bool);

    carry_data_files(&session->fixer, output, is_kept);
    end_round(session, output);
    finish_draft(session, output);
    check_unchanged(session);
    draft_publish(session->draft, session->original->path);
    session->result.is_written = *is_kept = true;
}

struct fix_result fix_model(struct model *model, const struct settings *settings,
                            const struct rule *const *rules, const struct fix_request *request)
{
    const char *scratch_directory = getenv("TMPDIR");
    struct session *session = NEW(model->arena, struct session);

    *session = (struct session){.arena = model->arena,
                                .rules = rules,
                                .request = request,
                                .original = model,
                                .settings = *settings,
                                .draft_target = request->output};
    session->settings.sizes = (struct inference_options){0};
    session->settings.skip_weights = true;
    if (request->is_dry_run)
        session->draft_target =
            arena_printf(model->arena, "%s/draft",
                         scratch_directory && *scratch_directory ? scratch_directory : "/tmp");

    start_round(session, model, &session->settings.sizes);
    struct findings before = verdict_errors(&session->lint, rules);
    if (request->pins_sizes) {
        start_round(session, model, &settings->sizes);
        session->result.added = verdict_on_request(&session->lint, rules);
        if (session->result.added.count)
            return session->result;
    }

    run_repairs(session);
    if (session->draft)
        session->result.added = verdict_added(&before, verdict_errors(&session->lint, rules));
    if (!session->result.added.count && !request->is_dry_run &&
        (session->draft || !request->is_in_place))
        write_output(session);
    return session->result;
}
