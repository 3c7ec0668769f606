/* Finds external data beside the model, and checks that each tensor's bytes are there. */
#include "base/suggest.h"
#include "format/load.h"
#include "format/load/loader.h"
#include "format/payload.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    OPEN_FILES = 8,     /* Further data files are opened for each read. */
    SEARCHED_FILES = 8, /* Further missing ones get no suggestion, each of which lists a folder. */
};

/* A data file, and what the tensors in it come to. A file gets one finding. */
struct file_use {
    struct data_file *file;
    const struct tensor *first, *first_beyond;
    size_t n_tensors, n_beyond;
    uint64_t size_needed;
    const char *unsafe; /* Why the location may not be opened. */
    const char *path;
    int error;
};

struct resolver {
    struct loader *loader;
    struct arena *arena;
    struct findings *faults;
    const char *directory; /* Empty, or ends in a slash. */
    struct file_use *files;
    uint32_t *file_of_name; /* By name id: an index into `files`, plus one. */
    size_t n_files, n_searched;
};

static const char *directory_of(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');

    return arena_strndup(arena, path, slash ? (size_t)(slash + 1 - path) : 0);
}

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
    return NULL;
}

static void open_file(struct resolver *resolver, struct file_use *use)
{
    struct arena *arena = resolver->arena;
    struct dependencies *dependencies = resolver->loader->dependencies;
    const char *relative = normalise(arena, use->file->location->text, "/");
    struct stamp stamp;

    use->path = arena_printf(arena, "%s%s", resolver->directory, *relative ? relative : ".");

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
    use->file->source = NEW(arena, struct source);
    *use->file->source =
        (struct source){use->path, stays_open ? fd : -1, NULL, (uint64_t)stamp.size};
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
    if (!use->unsafe)
        open_file(resolver, use);
    return use;
}

/* An absent or empty entry is 0. */
static bool read_number(struct resolver *resolver, const struct tensor *tensor, const char *key,
                        const struct name *entry, uint64_t *number)
{
    *number = 0;
    if (!entry || !entry->length)
        return true;

    char *end;
    errno = 0;
    long long value = strtoll(entry->text, &end, 10);
    if (!errno && value >= 0 && end == entry->text + entry->length) {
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

/* Letters and digits only, so that model.onnx_data and Model.onnx.data are alike. */
static bool same_letters(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "._- ");
        b += strspn(b, "._- ");
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return false;
        if (!*a)
            return true;
    }
}

static bool is_spoken_for(const struct resolver *resolver, const char *file_name)
{
    const struct model *model = resolver->loader->model;

    return names_find(&model->names, file_name) || path_is_model(file_name);
}

static void close_directory(void *directory)
{
    closedir(directory);
}

/* A file beside the missing one that was probably meant: a near spelling, or one of its size. */
static const char *find_near_match(struct resolver *resolver, const struct file_use *use)
{
    struct arena *scratch = resolver->loader->decoder.scratch;
    const char *folder = directory_of(resolver->arena, use->path), *best = NULL;
    const char *wanted = use->path + strlen(folder), *listed = *folder ? folder : ".";

    dependencies_add(resolver->loader->dependencies, listed, DEPENDENCY_OTHER,
                     stamp_of_path(listed));

    DIR *directory = opendir(listed);
    if (!directory)
        return NULL;
    arena_defer(scratch, close_directory, directory);
    for (const struct dirent *entry; (entry = readdir(directory));) {
        const char *name = entry->d_name;
        struct stat status;

        if (same_text(name, wanted) || is_spoken_for(resolver, name) ||
            fstatat(dirfd(directory), name, &status, 0) != 0 || !S_ISREG(status.st_mode))
            continue;

        bool is_near = same_letters(name, wanted) || suggest_among(wanted, WORDS(name)) ||
                       (use->size_needed >= 1024 && (uint64_t)status.st_size == use->size_needed);
        if (is_near && (!best || strcmp(name, best) < 0))
            best = arena_strndup(resolver->arena, name, strlen(name));
    }
    arena_reset(scratch);
    return best;
}

static void advise_on_missing(struct resolver *resolver, const struct file_use *use,
                              struct finding *finding)
{
    const char *location = use->file->location->text;
    char target;

    if (readlink(use->path, &target, 1) > 0) {
        finding_help(finding, "It is a symbolic link to a file that is gone. Download the model "
                              "again, or copy it with `cp -L`.");
    } else if (strchr(location, '\\')) {
        finding_help(finding, "Only Windows reads a backslash as a separator. Write the location "
                              "with forward slashes.");
    } else if (resolver->n_searched++ < SEARCHED_FILES) {
        const char *near = find_near_match(resolver, use);

        if (near)
            finding_help(finding,
                         "There is a file named '%s'. If that is the data, rename it: "
                         "the model holds the name.",
                         near);
    }
}

static void report_missing(struct resolver *resolver, const struct file_use *use)
{
    bool is_absent = use->error == -ENOENT || use->error == -ENOTDIR;
    const char *problem = is_absent ? "does not exist"
                                    : arena_printf(resolver->arena, "cannot be read (%s)",
                                                   open_failure_text(use->error));
    struct finding *finding =
        findings_add(resolver->faults, FAULT_EXTERNAL_DATA_MISSING, at_tensor(use->first),
                     "external data file '%s' %s; it should hold %zu tensor%s (%s)",
                     use->file->location->text, problem, use->n_tensors, plural(use->n_tensors),
                     text_of_bytes(resolver->arena, use->size_needed));

    if (is_absent)
        advise_on_missing(resolver, use, finding);
}

static void report_short(struct resolver *resolver, const struct file_use *use)
{
    struct arena *arena = resolver->arena;
    const struct tensor *tensor = use->first_beyond;
    const char *location = use->file->location->text;
    struct foreign_format format = sniff_format(arena, use->file->source);
    struct finding *finding;

    if (format.is_placeholder) {
        finding = findings_add(resolver->faults, FAULT_EXTERNAL_DATA_RANGE, at_tensor(tensor),
                               "external data file '%s' is %s", location, format.what);
        finding->help = format.help;
        return;
    }
    finding =
        findings_add(resolver->faults, FAULT_EXTERNAL_DATA_RANGE, at_tensor(tensor),
                     "external data file '%s' has %s byte%s, but %s needs bytes %s to %s", location,
                     text_of_count(arena, use->file->source->size), plural(use->file->source->size),
                     tensor_label(arena, tensor), text_of_count(arena, tensor->offset),
                     text_of_count(arena, tensor->offset + tensor->length));
    if (use->n_beyond > 1)
        finding_note(finding, "%zu of its %zu tensors run past the end; they need %s bytes in all",
                     use->n_beyond, use->n_tensors, text_of_count(arena, use->size_needed));
}

static void report_file(struct resolver *resolver, const struct file_use *use)
{
    if (use->unsafe)
        findings_add(resolver->faults, FAULT_EXTERNAL_DATA_LOCATION, at_tensor(use->first),
                     "external data location '%s' %s", use->file->location->text, use->unsafe);
    else if (use->error)
        report_missing(resolver, use);
    else if (use->n_beyond)
        report_short(resolver, use);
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
        .directory = directory_of(arena, loader->model->path),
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
        report_file(&resolver, &resolver.files[i]);
    distrust_placeholders(&resolver, tensors, count);
}
