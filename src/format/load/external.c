/* Finds external data beside the model, and checks that each tensor's bytes are there. */
#include "format/load/external.h"

#include "base/files.h"
#include "format/payload.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

/* Further data files are opened for each read. */
enum { OPEN_FILES = 8 };

/*
 * Resolves "." and ".." by their spelling, so that no link takes part. NULL if it climbs out. A
 * backslash is a separator when `separators` says so.
 */
static const char *normalise(struct arena *arena, const char *location, const char *separators)
{
    struct buffer path = {.arena = arena};

    for (size_t length; *location; location += length + (location[length] != '\0')) {
        length = strcspn(location, separators);
        if (length == 2 && starts_with(location, "..")) {
            if (!path.length)
                return NULL;
            while (path.length && path.data[--path.length] != '/')
                continue;
        } else if (length > (*location == '.')) {
            buffer_puts(&path, path.length ? "/" : "");
            buffer_append(&path, location, length);
        }
    }
    return arena_strndup(arena, path.data, path.length);
}

/* What Windows would refuse is refused too: models travel. */
static const char *why_unsafe(struct arena *arena, const struct name *location)
{
    const char *text = location->text;

    if (strlen(text) != location->length)
        return "holds a NUL byte";
    if (text[0] == '/' || text[0] == '\\' ||
        (isalpha((unsigned char)text[0]) && text[1] == ':' && text[2] && strchr("/\\", text[2])))
        return "is an absolute path";
    if (!normalise(arena, text, "/") || !normalise(arena, text, "/\\"))
        return "leads out of the model's directory";
    if (ends_with(text, "/") || ends_with(text, "/."))
        return "names a directory";
    return NULL;
}

static void open_file(struct resolver *resolver, struct file_use *use)
{
    struct arena *arena = resolver->arena;
    struct dependencies *dependencies = resolver->loader->dependencies;
    const char *location = use->file->location->text, *relative = normalise(arena, location, "/");
    struct stamp stamp;

    use->path = path_join(arena, resolver->directory, *relative ? relative : ".");
    if ((use->file->source = source_held(dependencies, use->path)))
        return;

    /* The descriptor closes with the arena of the list that it was opened through. */
    struct dependencies brief = {.arena = resolver->loader->decoder.scratch,
                                 .opened = dependencies->opened,
                                 .opened_data = dependencies->opened_data};
    bool stays_open = resolver->n_files <= OPEN_FILES;
    int fd =
        dependencies_open(stays_open ? dependencies : &brief, use->path, DEPENDENCY_DATA, &stamp);
    if (!stays_open) {
        arena_reset(brief.arena);
        dependencies_add(dependencies, use->path, DEPENDENCY_DATA, stamp);
    }
    if (fd == -EMFILE || fd == -ENFILE || fd == -ENOMEM || fd == -EIO)
        source_refuse(arena, fd); /* No fault of the model's. */
    if (fd < 0) {
        use->error = fd;
        return;
    }
    /* A loader leaves ".." to the kernel, which needs each directory on the way. */
    if (strstr(location, "../") &&
        stamp_of_path(path_join(arena, resolver->directory, location)).inode != stamp.inode) {
        use->unsafe = "goes through a directory that is missing, or is a link";
        return;
    }
    use->file->path = use->path;
    use->file->source = NEW(arena, struct source);
    *use->file->source = (struct source){
        .path = use->path, .fd = stays_open ? fd : -1, .size = (uint64_t)stamp.size};
}

static bool find_attachment(const struct source *model, struct file_use *use)
{
    for (size_t i = 0; i < model->n_attachments; i++) {
        if (name_is(use->file->location, model->attachments[i].location)) {
            use->file->source = model->attachments[i].source;
            use->path = use->file->source->path;
            return true;
        }
    }
    return false;
}

static struct file_use *find_file(struct resolver *resolver, const struct name *location)
{
    struct arena *arena = resolver->arena;
    struct model *model = resolver->loader->model;

    if (resolver->file_of_name[location->id])
        return &resolver->files[resolver->file_of_name[location->id] - 1];

    struct file_use *use = PUSH(arena, resolver->files, resolver->n_files);
    resolver->file_of_name[location->id] = (uint32_t)resolver->n_files;
    use->file = *PUSH(arena, model->data_files, model->n_data_files) = NEW(arena, struct data_file);
    use->file->location = location;
    use->file->index = model->n_data_files - 1;
    use->unsafe = why_unsafe(arena, location);
    if (!use->unsafe && !find_attachment(model->source, use))
        open_file(resolver, use);
    return use;
}

/* An absent entry is 0. */
static bool read_number(struct resolver *resolver, const struct tensor *tensor, const char *key,
                        const struct name *entry, uint64_t *number)
{
    *number = 0;
    if (!entry)
        return true;

    char *end;
    errno = 0;
    long long value = strtoll(entry->text, &end, 10);
    if (!errno && isdigit((unsigned char)entry->text[0]) && end == entry->text + entry->length) {
        *number = (uint64_t)value;
        return true;
    }
    findings_add(resolver->faults, FAULT_EXTERNAL_DATA_RANGE, at_tensor(tensor),
                 "%s has the external %s '%s', expected a number of bytes",
                 tensor_label(resolver->arena, tensor), key, entry->text);
    return false;
}

static void place_tensor(struct resolver *resolver, const struct pending_tensor *pending)
{
    struct tensor *tensor = pending->tensor;
    struct file_use *use = find_file(resolver, pending->external.location);
    uint64_t needed = (uint64_t)dtype_bytes(tensor->dtype, tensor->count), length;

    tensor->data_file = use->file;
    tensor->source = use->file->source;
    if (!use->n_tensors++)
        use->first = tensor;
    if (pending->external.checksum && !use->file->checksum) {
        use->file->checksum = pending->external.checksum;
        use->file->summed = tensor;
    }
    if (!read_number(resolver, tensor, "offset", pending->external.offset, &tensor->offset) ||
        !read_number(resolver, tensor, "length", pending->external.length, &length))
        return;
    tensor->length = length ? length : needed; /* Runtimes take 0 as not given. */
    if (tensor->length != needed) {
        storage_report_size(resolver->loader->model, tensor, length);
        return;
    }
    use->size_needed = MAX(use->size_needed, tensor->offset + needed);
    tensor->is_readable = tensor->source && tensor->offset + needed <= tensor->source->size;
    if (!tensor->is_readable && !use->n_beyond++)
        use->first_beyond = tensor;
}

/* What fits within a pointer file or an error page is not weights either. */
static void distrust_placeholders(struct resolver *resolver, const struct pending_tensor *tensors,
                                  size_t count)
{
    for (size_t i = 0; i < resolver->n_files; i++) {
        struct file_use *use = &resolver->files[i];

        if (use->file->source && use->n_beyond &&
            sniff_format(resolver->arena, use->file->source).is_placeholder)
            use->file->source = NULL;
    }
    for (size_t i = 0; i < count; i++) {
        struct tensor *tensor = tensors[i].tensor;

        tensor->is_readable &= tensor->data_file && tensor->data_file->source;
    }
}

void external_resolve(struct loader *loader, const struct pending_tensor *tensors, size_t count)
{
    struct arena *arena = loader->arena;
    struct resolver resolver = {
        .loader = loader,
        .arena = arena,
        .faults = &loader->model->faults,
        .directory = path_directory(arena, loader->model->path),
        .file_of_name = NEW_ARRAY(arena, uint32_t, loader->model->names.count),
    };

    for (size_t i = 0; i < count; i++) {
        const struct name *location = tensors[i].external.location;

        if (location && location->length)
            place_tensor(&resolver, &tensors[i]);
        else
            findings_add(resolver.faults, FAULT_EXTERNAL_DATA_LOCATION,
                         at_tensor(tensors[i].tensor),
                         "%s is marked as external, but has no location",
                         tensor_label(arena, tensors[i].tensor));
    }
    for (size_t i = 0; i < resolver.n_files; i++)
        external_report(&resolver, &resolver.files[i]);
    external_report_keys(&resolver, tensors, count);
    distrust_placeholders(&resolver, tensors, count);
}
