#include "fix/external.h"

#include "base/stamp.h"
#include "fix/draft.h"

#include <stdio.h>
#include <unistd.h>

enum { COMPARE_CHUNK = 256 << 10 };

struct created {
    const char *path;
    const bool *is_kept;
};

static void remove_created(void *data)
{
    const struct created *created = data;

    if (!*created->is_kept)
        (void)remove(created->path);
}

static void note_created(struct fixer *fixer, const char *path, const bool *is_kept)
{
    struct arena *arena = fixer->result_arena;
    struct created created = {arena_strdup(arena, path), is_kept};

    arena_defer(arena, remove_created, arena_copy(arena, &created, 1, sizeof created));
}

/* With its last slash. */
static size_t directory_length(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? (size_t)(slash + 1 - path) : 0;
}

static bool holds_same_bytes(struct arena *scratch, const struct source *data, const char *path)
{
    struct stamp stamp = stamp_of_path(path);
    struct source other = {.path = path, .fd = -1, .size = (uint64_t)stamp.size};
    uint8_t *ours = arena_take(scratch, COMPARE_CHUNK),
            *theirs = arena_take(scratch, COMPARE_CHUNK);

    if (stamp_equal(stamp, stamp_of_path(data->path)))
        return true;
    for (uint64_t done = 0; other.size == data->size && done < data->size; done += COMPARE_CHUNK) {
        size_t size = MIN(data->size - done, COMPARE_CHUNK);

        source_read(scratch, data, done, ours, size);
        if (source_try_read(&other, done, theirs, size) != 0 || memcmp(ours, theirs, size) != 0)
            return false;
    }
    return other.size == data->size && stamp.inode;
}

static void copy_file(struct fixer *fixer, struct arena *scratch, const struct source *data,
                      const char *path, size_t base_length, const bool *is_kept)
{
    for (const char *slash = path + base_length; (slash = strchr(slash, '/')); slash++) {
        const char *folder = arena_strndup(scratch, path, (size_t)(slash - path));

        if (mkdir(folder, 0777) == 0)
            note_created(fixer, folder, is_kept);
    }

    struct draft *draft = draft_open(scratch, path);
    draft_finish(draft, splice_copy(scratch, data, draft->source.fd));
    draft_publish(draft, data->path);
    note_created(fixer, path, is_kept);
}

/* Returns its new location, or NULL if the old one holds beside the output too. */
static const char *carry_file(struct fixer *fixer, struct arena *scratch,
                              const struct data_file *file, const char *output, const bool *is_kept)
{
    const char *directory = arena_strndup(scratch, output, directory_length(output));
    /* The loader's spelling of the location, which has no "." or ".." in it. */
    const char *relative = file->source->path + directory_length(fixer->model->path);

    for (unsigned attempt = 0;; attempt++) {
        const char *location =
            attempt ? arena_printf(fixer->arena, "%s.%u", relative, attempt) : relative;
        const char *path = arena_printf(scratch, "%s%s", directory, location);
        struct stat status;

        if (same_text(path, output))
            continue;
        if (lstat(path, &status) != 0) {
            copy_file(fixer, scratch, file->source, path, strlen(directory), is_kept);
            fixer_log(fixer, "copied '%s' (%s) beside the output%s", file->location->text,
                      text_of_bytes(scratch, file->source->size),
                      attempt ? arena_printf(scratch, " as '%s', since its name is taken", location)
                              : "");
        } else if (!holds_same_bytes(scratch, file->source, path)) {
            continue;
        } else if (attempt) {
            fixer_log(fixer, "found '%s' beside the output as '%s'", file->location->text,
                      location);
        }
        return attempt ? location : NULL;
    }
}

static void relocate(struct fixer *fixer, const struct tensor *tensor, const struct name *location)
{
    struct window *window = fixer->model->window;
    struct wire wire = wire_over(window, tensor->span);

    for (struct wire_field entry, key; wire_next(&wire, &entry);)
        if (entry.tag == BYTES_TAG(TENSOR_EXTERNAL_DATA) &&
            wire_find_last(wire_over(window, entry.body), BYTES_TAG(ENTRY_KEY), &key) &&
            key.body.length == strlen("location") &&
            !memcmp(window_bytes(window, key.body), "location", key.body.length))
            splice_set(fixer->splice, entry.body, ENTRY_VALUE, location);
}

void carry_data_files(struct fixer *fixer, const char *output, const bool *is_kept)
{
    struct model *model = fixer->model;
    struct arena *scratch = arena_scratch(fixer->arena);
    /* By the id of the old location. */
    const struct name **moved = NEW_ARRAY(fixer->arena, const struct name *, model->names.count);

    fixer->repair = "external-data";
    for (uint32_t i = 0; i < model->n_data_files; i++) {
        const struct data_file *file = model->data_files[i];
        const char *location =
            file->source ? carry_file(fixer, scratch, file, output, is_kept) : NULL;

        if (location)
            moved[file->location->id] = names_intern_text(&model->names, location);
        arena_reset(scratch);
    }
    for (uint32_t i = 0; i < model->n_tensors; i++) {
        const struct tensor *tensor = model->tensors[i];

        if (tensor->data_file && moved[tensor->data_file->location->id])
            relocate(fixer, tensor, moved[tensor->data_file->location->id]);
    }
}
