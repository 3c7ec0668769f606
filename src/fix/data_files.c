#include "fix/data_files.h"

#include "base/files.h"
#include "base/stamp.h"
#include "format/encoding.h"
#include "os/directory.h"

/* Runtimes map a large tensor only from an offset that is a multiple of the page size. */
enum { COMPARE_CHUNK = 256 << 10, ALIGNMENT = 64, PAGE = 4096, MAPPED_FROM = 1 << 20 };

struct planner {
    struct fixer *fixer;
    struct arena *arena;
    const struct model *original;
    const char *directory, *output_name; /* The first has its last slash, or is empty. */
    struct names chosen;
    struct data_plan plan;
};

static bool is_outside(const struct tensor *tensor)
{
    return tensor->data_file && tensor->is_readable;
}

static bool is_computed(const struct tensor *tensor)
{
    return is_outside(tensor) && name_is(tensor->data_file->location, STORE_LOCATION);
}

static uint64_t bytes_where(const struct model *model, bool (*holds)(const struct tensor *))
{
    uint64_t total = 0;

    for (uint32_t i = 0; i < model->n_tensors; i++)
        total += holds(model->tensors[i]) ? model->tensors[i]->length : 0;
    return total;
}

static struct pieces *without_payload(struct planner *planner, const struct tensor *tensor)
{
    splice_clear(planner->plan.splice, tensor->span, TENSOR_EXTERNAL_DATA);
    splice_clear(planner->plan.splice, tensor->span, TENSOR_DATA_LOCATION);
    return splice_back(planner->plan.splice, tensor->span);
}

static void bring_in(struct planner *planner, bool (*holds)(const struct tensor *))
{
    const struct model *model = planner->fixer->model;

    for (uint32_t i = 0; i < model->n_tensors; i++) {
        const struct tensor *tensor = model->tensors[i];
        struct pieces *out = holds(tensor) ? without_payload(planner, tensor) : NULL;

        if (out) {
            encode_header(&out->bytes, TENSOR_RAW_DATA, tensor->length);
            pieces_add_range(out, tensor->source, tensor->offset, tensor->length);
        }
    }
}

static bool holds_same_bytes(struct arena *arena, const struct source *data, const char *path)
{
    struct arena *scratch = arena_scratch(arena);
    struct source other = {.path = path, .fd = -1, .size = (uint64_t)stamp_of_path(path).size};
    uint8_t *ours = arena_take(scratch, COMPARE_CHUNK),
            *theirs = arena_take(scratch, COMPARE_CHUNK);
    bool is_same = other.size == data->size;

    for (uint64_t done = 0; is_same && done < data->size; done += COMPARE_CHUNK) {
        size_t size = MIN(data->size - done, COMPARE_CHUNK);

        source_read(scratch, data, done, ours, size);
        is_same = source_try_read(&other, done, theirs, size) == 0 && !memcmp(ours, theirs, size);
    }
    arena_free(scratch);
    return is_same;
}

/* What an earlier run left for this output: a plain file that the original does not read. */
static bool is_earlier_copy(struct planner *planner, const struct source *data, const char *path,
                            struct file_status status)
{
    const struct model *original = planner->original;

    if (status.kind != FILE_REGULAR || status.has_other_names ||
        !stamp_of_path(planner->fixer->request->output).inode)
        return false;
    for (uint32_t i = 0; i < original->n_data_files; i++)
        if (original->data_files[i]->source &&
            stamp_equal(stamp_of_path(path), stamp_of_path(original->data_files[i]->source->path)))
            return false;
    return holds_same_bytes(planner->arena, data, path);
}

/* Returns the location: `wanted` if there is one and it is free, else one after the output. */
static const char *place_file(struct planner *planner, const struct source *data,
                              const char *wanted, const char *template)
{
    for (unsigned attempt = !wanted;; attempt++) {
        const char *location =
            !attempt ? wanted
            : attempt == 1
                ? arena_printf(planner->arena, "%s.data", planner->output_name)
                : arena_printf(planner->arena, "%s.data.%u", planner->output_name, attempt - 1);
        const char *path = arena_printf(planner->arena, "%s%s", planner->directory, location);
        struct file_status status = status_of_entry(path);

        if (same_text(location, planner->output_name) || names_find(&planner->chosen, location))
            continue;
        if (status.kind == FILE_ABSENT)
            *PUSH(planner->arena, planner->plan.copies, planner->plan.n_copies) =
                (struct data_copy){path, strlen(planner->directory), data, template};
        else if (!is_earlier_copy(planner, data, path, status))
            continue;
        return names_intern_text(&planner->chosen, location)->text;
    }
}

/* One file with just the tensors that are left. Those that shared their bytes still do. */
static void repack(struct planner *planner)
{
    const struct model *model = planner->fixer->model;
    struct pieces *data = pieces_new(planner->arena);
    uint64_t *offsets = NEW_ARRAY(planner->arena, uint64_t, model->n_tensors), *starts = NULL;
    struct names ranges = {.arena = planner->arena};
    const char *template = planner->original->path;
    size_t n_starts = 0;

    for (uint32_t i = 0; i < model->n_tensors; i++) {
        const struct tensor *tensor = model->tensors[i];

        if (!is_outside(tensor))
            continue;

        const uint64_t key[] = {tensor->data_file->index, tensor->offset, tensor->length};
        uint32_t id = names_intern(&ranges, key, sizeof key)->id;
        if (id >= n_starts) {
            static const char zeros[PAGE];
            uint64_t alignment = tensor->length >= MAPPED_FROM ? PAGE : ALIGNMENT;

            buffer_append(&data->bytes, zeros, -pieces_source(data)->size % alignment);
            *PUSH(planner->arena, starts, n_starts) = pieces_source(data)->size;
            pieces_add_range(data, tensor->source, tensor->offset, tensor->length);
        }
        offsets[i] = starts[id];
    }
    if (planner->original->n_data_files && planner->original->data_files[0]->source)
        template = planner->original->data_files[0]->source->path;

    const char *location = place_file(planner, pieces_source(data), NULL, template);
    for (uint32_t i = 0; i < model->n_tensors; i++)
        if (is_outside(model->tensors[i]))
            encode_external_data(&without_payload(planner, model->tensors[i])->bytes, location,
                                 offsets[i], model->tensors[i]->length);
    fixer_log(planner->fixer, "put the weights (%s) in '%s'%s",
              text_of_bytes(planner->arena, data->source.size), location,
              planner->fixer->request->is_in_place && planner->original->n_data_files
                  ? "; the old data is left, since another model may use it"
                  : "");
}

static void relocate(struct planner *planner, const struct tensor *tensor, const char *location)
{
    struct model *model = planner->fixer->model;
    struct wire wire = wire_over(model->window, tensor->span);

    for (struct wire_field entry, key; wire_next(&wire, &entry);) {
        if (entry.tag != BYTES_TAG(TENSOR_EXTERNAL_DATA) ||
            !wire_find_last(wire_over(model->window, entry.body), BYTES_TAG(ENTRY_KEY), &key) ||
            key.body.length != strlen("location") ||
            memcmp(window_bytes(model->window, key.body), "location", key.body.length) != 0)
            continue;
        splice_clear(planner->plan.splice, entry.body, ENTRY_VALUE);
        encode_string(&splice_back(planner->plan.splice, entry.body)->bytes, ENTRY_VALUE, location);
    }
}

/* Runtimes refuse data that a link leads to from outside the model's own directory. */
static bool lies_beside_output(struct planner *planner, const struct source *data)
{
    const char *directory =
        path_resolved(planner->arena, *planner->directory ? planner->directory : ".");
    const char *file = path_resolved(planner->arena, data->path);

    return directory && file && path_within(directory, file);
}

/* Returns its new location, or NULL if the old one holds for the output too. */
static const char *carry_file(struct planner *planner, const struct data_file *file)
{
    struct arena *arena = planner->arena;
    const struct source *data = file->source;

    if (planner->fixer->request->is_in_place && lies_beside_output(planner, data))
        return NULL;

    const char *old =
        path_relative(arena, path_absolute(arena, path_directory(arena, planner->original->path)),
                      path_absolute(arena, data->path));
    const char *beside = arena_printf(arena, "%s%s", planner->directory, old);
    /* The text syntax is a source, with locations that its author chose; no exporter writes it. */
    if (encoding_of_name(planner->original->path) == ENCODING_TEXT &&
        lies_beside_output(planner, data) &&
        stamp_equal(stamp_of_path(beside), stamp_of_path(data->path)))
        return NULL;

    const char *location = place_file(planner, data, old, data->path);
    bool is_renamed = !same_text(location, old);
    fixer_log(planner->fixer, "copied '%s' (%s) beside the output%s", file->location->text,
              text_of_bytes(arena, data->size),
              is_renamed ? arena_printf(arena, " as '%s'", location) : "");
    return is_renamed ? location : NULL;
}

static void carry_files(struct planner *planner)
{
    const struct model *model = planner->fixer->model;
    const char **moved = NEW_ARRAY(planner->arena, const char *, model->n_data_files);

    for (uint32_t i = 0; i < model->n_data_files; i++)
        if (model->data_files[i]->source &&
            !name_is(model->data_files[i]->location, STORE_LOCATION))
            moved[i] = carry_file(planner, model->data_files[i]);
    for (uint32_t i = 0; i < model->n_tensors; i++) {
        const struct data_file *file = model->tensors[i]->data_file;

        if (file && moved[file->index])
            relocate(planner, model->tensors[i], moved[file->index]);
    }
}

struct data_plan plan_data_files(struct fixer *fixer, const struct model *original)
{
    const struct model *model = fixer->model;
    const char *output = fixer->request->output, *slash = output ? strrchr(output, '/') : NULL;
    struct arena *arena = fixer->store->arena;
    struct planner planner = {
        .fixer = fixer,
        .arena = arena,
        .original = original,
        .directory = slash ? arena_strndup(arena, output, (size_t)(slash + 1 - output)) : "",
        .output_name = slash ? slash + 1 : output,
        .chosen.arena = arena,
        .plan.splice = splice_new(model->window)};
    uint64_t computed = bytes_where(model, is_computed), outside = bytes_where(model, is_outside);
    uint64_t outside_before = bytes_where(original, is_outside);
    bool fits = model->source->size + outside <= INT32_MAX;

    fixer->repair = "external-data";
    if (!output && fixer->request->keeps_external && !computed)
        return planner.plan;
    if (!output && !fixer->request->is_dry_run && !fits)
        arena_refuse(arena, REFUSAL_LIMIT,
                     "the result passes protobuf's limit of 2 GiB, so it needs an output file");
    if (!output && !fixer->request->is_dry_run)
        bring_in(&planner, is_outside);
    else if (!outside_before && fits)
        bring_in(&planner, is_computed);
    else if (output && outside && (computed || outside < outside_before))
        repack(&planner);
    else if (output)
        carry_files(&planner);
    return planner.plan;
}
