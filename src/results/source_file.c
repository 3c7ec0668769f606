#include "results/source_file.h"

#include "base/files.h"
#include "base/unicode.h"
#include "os/directory.h"

struct source_file {
    bool is_read, is_sought;
    const char **lines;
    size_t n_lines;
    const char *found_at; /* For a path that a model records. */
};

static struct source_file *entry_for(struct source_files *files, const char *path)
{
    uint32_t id = names_intern_text(&files->paths, path)->id;

    return ITEM_FOR_ID(files->paths.arena, files->files, files->n_files, id);
}

/* NULL if it cannot be read. */
static const char *text_at(struct source_files *files, struct arena *scratch, const char *path,
                           size_t *length)
{
    enum { MOST_BYTES = 32 << 20 };
    const struct held_file *held = held_file_at(files->held, path);
    const char *text;

    if (held) {
        *length = held->size;
        return held->size <= MOST_BYTES ? text_decode(scratch, held->bytes, length) : NULL;
    }
    return file_read_text(&(struct dependencies){.arena = scratch}, path, DEPENDENCY_OTHER,
                          MOST_BYTES, &text, length)
               ? NULL
               : text;
}

static void read_lines(struct source_files *files, struct source_file *file, const char *path)
{
    struct arena *arena = files->paths.arena, *scratch = arena_scratch(arena);
    size_t length;
    const char *text = text_at(files, scratch, path, &length);
    const char *ending = text && !memchr(text, '\n', length) ? "\r" : "\n";

    file->is_read = true;
    for (char *rest = text ? arena_strndup(arena, text, length) : NULL; rest;) {
        char *line = strsep(&rest, ending);

        line[strcspn(line, "\r")] = '\0';
        *PUSH(arena, file->lines, file->n_lines) = line;
    }
    arena_free(scratch);
}

const char *source_line(struct source_files *files, const char *path, int64_t line)
{
    struct source_file *file = entry_for(files, path);

    if (!file->is_read)
        read_lines(files, file, path);
    return line >= 1 && (uint64_t)line <= file->n_lines ? file->lines[line - 1] : NULL;
}

static const char *find_under(struct arena *arena, const char *directory, const char *ending)
{
    const char *path = path_absolute(arena, path_join(arena, directory, ending));

    return status_of_target(path).kind == FILE_REGULAR ? path : NULL;
}

static const char *find_ending(struct arena *arena, const char *ending, const char *model_path,
                               const char *root)
{
    const char *found = root ? find_under(arena, root, ending) : NULL;

    for (const char *at = path_absolute(arena, model_path); !found && !same_text(at, "/");) {
        at = path_directory(arena, at);
        found = find_under(arena, at, ending);
    }
    return found;
}

static const char *search(struct arena *arena, const char *recorded, const char *model_path,
                          const char *root)
{
    enum { LONGEST = 1024 };
    size_t length = strlen(recorded);
    char *ending = arena_strndup(arena, recorded, length);

    /* The model chooses the path, so nothing but Python is ever read and shown. */
    if (length > LONGEST || !ends_with(recorded, ".py"))
        return NULL;
    for (char *at = ending; (at = strchr(at, '\\'));)
        *at = '/';

    /* A library's activation.py is not the project's file of that name. */
    const char *library = strstr(ending, "-packages/");
    const char *last = library ? strchr(library, '/') + 1 : ending + length;
    const char *found = *ending == '/' ? find_under(arena, "/", ending) : NULL;
    for (; !found && ending && ending <= last; strsep(&ending, "/"))
        found = *ending == '/' ? NULL : find_ending(arena, ending, model_path, root);
    return found;
}

const char *source_find(struct source_files *files, const cJSON *source, const char *model_path,
                        const char *root)
{
    const char *recorded = json_get_text(source, "file");
    struct source_file *file = recorded ? entry_for(files, recorded) : NULL;

    if (file && !file->is_sought) {
        file->is_sought = true;
        file->found_at = search(files->paths.arena, recorded, model_path, root);
    }
    return file ? file->found_at : NULL;
}

bool source_reads_as(const char *line, const char *code)
{
    line += strspn(line, " \t");
    code += strspn(code, " \t");
    if (!starts_with(line, code))
        return false;
    line += strlen(code);
    return strchr("\r\n", line[strspn(line, " \t")]) != NULL;
}

bool source_matches(struct source_files *files, const cJSON *source, const char *path,
                    const char *model_path)
{
    const char *line = source_line(files, path, json_get_int(source, "line", 0));
    const char *code = json_get_text(source, "code");

    if (!line)
        return false;
    if (!code)
        return stamp_of_path(path).modified_ns <= stamp_of_path(model_path).modified_ns;
    return source_reads_as(line, code);
}
