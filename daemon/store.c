#include "daemon/store.h"

#include "base/replace.h"
#include "service/heap.h"
#include "service/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, LARGEST_FILE = 16 << 20 };

static const char *fault_of(struct arena *arena, const cJSON *document)
{
    int64_t version = json_get_int(document, "version", 0);
    const cJSON *watches = json_get(document, "watches"), *watch;

    if (version > FORMAT_VERSION)
        return arena_printf(arena, "is in format %" PRId64 ", from a newer onnxlintd", version);
    if (version != FORMAT_VERSION || !cJSON_IsArray(watches))
        return "is not a watch list";
    cJSON_ArrayForEach (watch, watches)
        if (!json_get_text(watch, "path"))
            return "has an entry with no path";
    return NULL;
}

static cJSON *read_document(struct arena *arena, const char *file, const char **problem)
{
    struct dependencies files = {.arena = arena};
    const char *text = NULL, *fault;
    size_t length = 0, offset = 0;
    int error = file_read_text(&files, file, DEPENDENCY_OTHER, LARGEST_FILE, &text, &length);
    cJSON *document = NULL;

    if (error == -ENOENT) {
        document = json_owned(arena, cJSON_CreateObject());
        json_add_int(document, "version", FORMAT_VERSION);
        json_add_array(document, "watches");
        return document;
    }
    if (error)
        fault = arena_printf(arena, "cannot be read (%s)", open_failure_text(error));
    else if (!(document = json_owned(arena, json_parse(text, length, &offset))))
        fault = arena_printf(arena, "is not valid JSON at byte %zu", offset);
    else if (!(fault = fault_of(arena, document)))
        return document;
    *problem = arena_printf(arena, "%s %s, so it is left as it is", file, fault);
    return NULL;
}

cJSON *store_read(struct arena *arena, const char *file, const char **problem)
{
    return json_get(read_document(arena, file, problem), "watches");
}

static int write_document(struct arena *arena, const char *file, const cJSON *document)
{
    char *printed = must(cJSON_Print(document));
    const char *text = arena_printf(arena, "%s\n", printed);

    free(printed);
    return file_replace(arena, file, text, strlen(text));
}

/* False if the list is as it was. */
static bool replace_entry(cJSON *watches, const char *root, const cJSON *watch)
{
    bool has_changed = watch != NULL;

    for (cJSON *entry = watches->child, *next; entry; entry = next) {
        next = entry->next;
        if (same_text(json_get_text(entry, "path"), root)) {
            cJSON_Delete(cJSON_DetachItemViaPointer(watches, entry));
            has_changed = true;
        }
    }
    if (watch)
        json_add(watches, NULL, cJSON_Duplicate(watch, true));
    return has_changed;
}

/* A descriptor, or a negative errno. Where the file system has no locks, we do without. */
static int take_lock(const char *file)
{
    char *name = heap_printf("%s.lock", file);
    int error = make_parents(file);
    int fd = error ? error : open(name, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);

    if (!error && fd < 0)
        fd = -errno;
    if (fd >= 0)
        flock(fd, LOCK_EX);
    free(name);
    return fd;
}

char *store_update(const char *file, const char *root, const cJSON *watch)
{
    struct arena arena = {0};
    const char *problem = NULL;

    if (!watch && access(file, F_OK) != 0)
        return NULL;

    int lock = take_lock(file);
    int error = MIN(lock, 0);
    if (lock >= 0) {
        cJSON *document = read_document(&arena, file, &problem);

        if (document && replace_entry(json_get(document, "watches"), root, watch))
            error = write_document(&arena, file, document);
        close(lock);
    }
    if (error)
        problem = arena_printf(&arena, "%s cannot be written: %s", file, strerror(-error));

    char *copy = problem ? must(strdup(problem)) : NULL;
    arena_free(&arena);
    return copy;
}
