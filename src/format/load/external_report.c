/* Says what is wrong with a file of external data. */
#include "base/files.h"
#include "base/suggest.h"
#include "format/load.h"
#include "format/load/external.h"
#include "format/payload.h"
#include "os/directory.h"

#include <ctype.h>
#include <errno.h>

/* A suggestion lists a folder. Further missing files get none, nor do those in a larger folder. */
enum { SEARCHED_FILES = 8, SEARCHED_ENTRIES = 256, SEARCHED_FOLDER_BYTES = 32 << 10 };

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

    return names_find(&model->names, file_name) || path_may_be_model(file_name);
}

/* A file beside the missing one that was probably meant: a near spelling, or one of its size. */
static const char *find_near_match(struct resolver *resolver, const struct file_use *use)
{
    struct arena *scratch = resolver->loader->decoder.scratch;
    const char *listed = path_directory(resolver->arena, use->path), *best = NULL;
    const char *wanted = basename(use->path);
    struct stamp stamp = stamp_of_path(listed);

    dependencies_add(resolver->loader->dependencies, listed, DEPENDENCY_OTHER, stamp);

    if (stamp.size > SEARCHED_FOLDER_BYTES)
        return NULL;

    struct word_list names = directory_names(scratch, listed, SEARCHED_ENTRIES);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];

        if (same_text(name, wanted) || is_spoken_for(resolver, name))
            continue;

        struct file_status status = status_of_target(path_join(scratch, listed, name));
        bool is_near =
            same_letters(name, wanted) || suggest_among(wanted, WORDS(name)) ||
            (use->size_needed >= 1024 && (uint64_t)status.stamp.size == use->size_needed);
        if (status.kind == FILE_REGULAR && is_near && (!best || strcmp(name, best) < 0))
            best = arena_strdup(resolver->arena, name);
    }
    arena_reset(scratch);
    return best;
}

static void advise_on_missing(struct resolver *resolver, const struct file_use *use,
                              struct finding *finding)
{
    const char *location = use->file->location->text;

    if (status_of_entry(use->path).kind == FILE_LINK) {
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

void external_report(struct resolver *resolver, const struct file_use *use)
{
    if (use->unsafe)
        findings_add(resolver->faults, FAULT_EXTERNAL_DATA_LOCATION, at_tensor(use->first),
                     "external data location '%s' %s", use->file->location->text, use->unsafe);
    else if (use->error)
        report_missing(resolver, use);
    else if (use->n_beyond)
        report_short(resolver, use);
}

void external_report_keys(struct resolver *resolver, const struct pending_tensor *tensors,
                          size_t count)
{
    struct names told = {.arena = resolver->arena};

    for (size_t i = 0; i < count; i++) {
        const struct name *key = tensors[i].external.stray;

        if (!key || !names_add(&told, key->text, key->length))
            continue;

        const char *meant =
            suggest_among(key->text, WORDS("location", "offset", "length", "checksum"));
        struct finding *finding = findings_add(
            resolver->faults, FAULT_EXTERNAL_DATA_LOCATION, at_tensor(tensors[i].tensor),
            "%s has the unknown external_data key '%s', which ONNX Runtime refuses",
            tensor_label(resolver->arena, tensors[i].tensor), key->text);
        if (meant)
            finding_help(finding, "Write '%s'. onnx.load passes over the misspelt key.", meant);
        else
            finding_help(finding,
                         "Remove the entry: the keys are location, offset, length and checksum.");
        /* onnx's own helpers write this one. */
        if (name_is(key, "basepath"))
            finding->severity = SEVERITY_WARNING;
    }
}
