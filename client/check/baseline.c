#include "client/check/baseline.h"

#include "base/buffer.h"
#include "base/files.h"
#include "base/names.h"
#include "base/replace.h"
#include "base/unicode.h"
#include "client/check/accepted.h"
#include "service/engine.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BASELINE_MOST_BYTES = 1000000000 };

struct baseline {
    struct arena *arena;
    struct arena own; /* Used from the threads that deliver results, where no refusal can return. */
    const char *path, *directory;
    bool is_written;
    struct accepted_list accepted;
    struct names checked; /* The models' paths. */
    const char **lines;   /* The entries to be written, as JSON. */
    size_t n_lines;
};

static void release(void *arena)
{
    arena_free(arena);
}

/* One that is to be written may be absent or empty. */
static struct accepted_list read_file(const struct baseline *baseline)
{
    struct stat status;

    if (baseline->is_written &&
        (stat(baseline->path, &status) != 0 || (S_ISREG(status.st_mode) && !status.st_size)))
        return (struct accepted_list){0};

    struct entry root = entry_of_file(&(struct dependencies){.arena = baseline->arena},
                                      baseline->path, BASELINE_MOST_BYTES);
    if (!root.item)
        entry_refuse(&root, "there is no such baseline; add --write-baseline to make it");
    return accepted_read(&root);
}

struct baseline *baseline_open(struct arena *arena, const char *path, bool is_written)
{
    struct baseline *baseline = NEW(arena, struct baseline);

    *baseline = (struct baseline){
        .arena = arena,
        .path = path,
        .directory = path_directory(arena, path_absolute(arena, path)),
        .is_written = is_written,
        .checked.arena = &baseline->own,
    };
    arena_defer(arena, release, &baseline->own);
    baseline->accepted = read_file(baseline);
    return baseline;
}

static void add_line(struct baseline *baseline, const cJSON *entry)
{
    const char *line = json_print(&baseline->own, entry);

    *PUSH(&baseline->own, baseline->lines, baseline->n_lines) = line;
}

static void record(struct baseline *baseline, const char *model, const cJSON *diagnostics)
{
    const cJSON *diagnostic;

    names_intern_text(&baseline->checked, model);
    cJSON_ArrayForEach (diagnostic, diagnostics) {
        cJSON *entry = accepted_entry(model, diagnostic);

        add_line(baseline, entry);
        cJSON_Delete(entry);
    }
}

static void take_out(struct arena *arena, cJSON *file, cJSON *diagnostic)
{
    const char *counter = arena_printf(arena, "%ss", json_get_text(diagnostic, "severity"));

    cJSON_ReplaceItemInObjectCaseSensitive(file, counter,
                                           json_int(json_get_int(file, counter, 1) - 1));
    cJSON_Delete(cJSON_DetachItemViaPointer(json_get(file, "diagnostics"), diagnostic));
}

int64_t baseline_apply(struct baseline *baseline, const char *path, cJSON *file)
{
    struct arena arena = {0};
    const char *model =
        text_inert(&arena, path_relative(&arena, baseline->directory, path_absolute(&arena, path)));
    const cJSON *diagnostics = json_get(file, "diagnostics");
    const bool *is_accepted = baseline->is_written
                                  ? NULL
                                  : accepted_match(&arena, baseline->accepted, model, diagnostics);
    int64_t count = 0;

    if (baseline->is_written && !json_get(file, "failure") &&
        !names_find(&baseline->checked, model))
        record(baseline, model, diagnostics);
    for (cJSON *item = diagnostics->child, *next; item; item = next) {
        next = item->next;
        if (!is_accepted || *is_accepted++) {
            take_out(&arena, file, item);
            count++;
        }
    }
    arena_free(&arena);
    return count;
}

static _Noreturn void refuse_writing(const struct baseline *baseline, int error)
{
    arena_refuse(baseline->arena, REFUSAL_UNREADABLE, "cannot write %s: %s", baseline->path,
                 strerror(error));
}

/* Returns the descriptor that holds the lock. Each writer puts another file in the place. */
static int take_lock(const struct baseline *baseline)
{
    for (;;) {
        int fd = open(baseline->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0666);
        struct stat status;

        if (fd < 0 || fstat(fd, &status) != 0)
            refuse_writing(baseline, errno);
        /* Where the file system has no locks, we do without. */
        if (flock(fd, LOCK_EX) != 0 || stamp_of_path(baseline->path).inode == status.st_ino)
            return fd;
        close(fd);
    }
}

/* Those that `select` and `ignore` switch off. */
static struct names rules_off(struct arena *arena, onnxlint *lint, const cJSON *params)
{
    cJSON *choice = json_owned(arena, cJSON_Duplicate(params, true));
    struct names off = {.arena = arena};
    const cJSON *name;

    cJSON_DeleteItemFromObjectCaseSensitive(choice, "config");
    json_add_bool(choice, "list_rules", true);
    engine_call(lint, "settings", NULL, choice);

    const cJSON *names = json_get(json_owned(arena, engine_result(lint)), "rules_off");
    if (!names)
        arena_refuse(arena, REFUSAL_LIMIT, "%s", onnxlint_error(lint));
    cJSON_ArrayForEach (name, names)
        names_intern_text(&off, name->valuestring);
    return off;
}

/* The entries that this run says nothing about: of other models, or of rules that were not run. */
static size_t keep_others(struct baseline *baseline, const struct names *off)
{
    struct accepted_list old = read_file(baseline);
    size_t n_replaced = 0;

    for (size_t i = 0; i < old.count; i++) {
        const struct accepted *entry = &old.items[i];

        if (!names_find(&baseline->checked, entry->model) ||
            (entry->rule && names_find(off, entry->rule)))
            add_line(baseline, entry->json);
        else
            n_replaced++;
    }
    return n_replaced;
}

static int compare_lines(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Sorted, a finding a line, so that a change to it reviews well. */
size_t baseline_write(struct baseline *baseline, onnxlint *lint, const cJSON *params)
{
    struct buffer text = {.arena = baseline->arena};
    struct names off = rules_off(baseline->arena, lint, params);
    int lock = take_lock(baseline);
    size_t n_new = baseline->n_lines, n_replaced = keep_others(baseline, &off);

    if (baseline->n_lines)
        qsort(baseline->lines, baseline->n_lines, sizeof *baseline->lines, compare_lines);
    buffer_printf(&text, "{\"version\":%d,\"findings\":[", BASELINE_VERSION);
    for (size_t i = 0; i < baseline->n_lines; i++)
        if (!i || !same_text(baseline->lines[i], baseline->lines[i - 1]))
            buffer_printf(&text, "%s\n%s", i ? "," : "", baseline->lines[i]);
    buffer_puts(&text, "\n]}\n");

    int error = file_replace(baseline->arena, baseline->path, text.data, text.length);
    close(lock);
    if (error)
        refuse_writing(baseline, -error);
    return n_replaced - MIN(n_replaced, n_new);
}
