/* From the last draft to the files on disk. */
#include "base/files.h"
#include "base/replace.h"
#include "fix/data_files.h"
#include "fix/final_form.h"
#include "format/load.h"
#include "os/directory.h"

enum { WRITE_CHUNK = 256 << 10 };

static void check_write(const struct replacement *file, int error)
{
    if (error < 0)
        arena_refuse(file->arena, REFUSAL_UNREADABLE, "cannot write '%s': %s", file->target,
                     strerror(-error));
}

/* Not yet under its name. */
static struct replacement *write_source(struct arena *arena, const struct source *source,
                                        const char *path, const char *template)
{
    struct replacement *file = replacement_open(arena, path);

    check_write(file, file->fd);
    replacement_limit_access(file, template);
    if (source->fd >= 0 && replacement_clone(file, source->fd))
        return file;

    uint8_t *chunk = arena_take(arena, WRITE_CHUNK);
    for (uint64_t done = 0; done < source->size; done += WRITE_CHUNK) {
        size_t size = MIN(source->size - done, WRITE_CHUNK);

        arena_poll(arena);
        source_read(arena, source, done, chunk, size);
        check_write(file, replacement_append(file, chunk, size));
    }
    return file;
}

struct created {
    const char *path;
    const bool *is_kept;
};

static void remove_created(void *data)
{
    const struct created *created = data;

    if (!*created->is_kept)
        path_remove(created->path);
}

/* It goes again unless the model is written too. */
static void note_created(struct session *session, const char *path)
{
    struct created created = {path, &session->result.is_written};

    arena_defer(session->arena, remove_created,
                arena_copy(session->arena, &created, 1, sizeof created));
}

static void write_data_file(struct session *session, const struct data_copy *copy)
{
    struct arena *scratch = arena_scratch(session->arena);

    for (const char *slash = copy->path + copy->directory_length; (slash = strchr(slash, '/'));
         slash++) {
        const char *folder =
            arena_strndup(session->arena, copy->path, (size_t)(slash - copy->path));

        if (directory_make(folder))
            note_created(session, folder);
    }

    struct replacement *file = write_source(scratch, copy->source, copy->path, copy->template);
    check_write(file, replacement_publish_new(file));
    note_created(session, copy->path);
    arena_free(scratch);
}

static void check_unchanged(struct session *session)
{
    const struct dependency *file = dependencies_changed(session->fixer.request->dependencies);

    if (file)
        arena_refuse(session->arena, REFUSAL_UNREADABLE,
                     "'%s' changed meanwhile; nothing was written", file->path);
}

static void write_output(struct session *session, const struct data_plan *plan, const char *output)
{
    struct arena *arena = arena_scratch(session->arena);
    const struct source *form = final_form(session, arena, encoding_of_name(output));
    struct source *draft = session->result.model->source;
    struct replacement *file = write_source(arena, form, output, session->original->path);

    for (size_t i = 0; i < plan->n_copies; i++)
        write_data_file(session, &plan->copies[i]);
    check_unchanged(session);
    check_write(file, replacement_publish(file));
    session->result.is_written = true;

    /* What is left is reported as it lies in the new files, and no recipe is followed twice. */
    if (encoding_of_name(output) != ENCODING_BINARY || session->result.model->n_data_files)
        session_adopt(session, arena, model_load(arena, output, NULL, 0, unwatched(arena)));
    else if (session->n_commits)
        *draft = (struct source){.path = output, .fd = file->fd, .size = draft->size};
}

void session_deliver(struct session *session)
{
    struct fixer *fixer = &session->fixer;
    const struct fix_request *request = fixer->request;

    if (request->is_in_place && !session->n_commits)
        return;

    struct data_plan plan = plan_data_files(fixer, session->original);
    /* A dry run's files are not there to be loaded. */
    if (!request->is_dry_run || !plan.n_copies)
        fixer_commit_splice(fixer, plan.splice);
    if (request->output && !request->is_dry_run)
        write_output(session, &plan, request->output);
}
