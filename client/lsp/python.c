#include "client/lsp/python.h"

struct python_finder python_finder_of(const struct lsp *lsp, const char *model_path,
                                      struct source_files *texts)
{
    return (struct python_finder){lsp, model_path, {.paths.arena = texts->paths.arena}, texts};
}

/* How many names, from the file's own upward, a path has in common with a recorded one. */
static int shared_names(const char *path, const char *recorded)
{
    size_t i = strlen(path), j = strlen(recorded);
    int count = 0;

    while (i-- > 0) {
        bool is_boundary = j == 0 || recorded[j - 1] == '/' || recorded[j - 1] == '\\';

        if (path[i] == '/' ? !is_boundary : is_boundary || path[i] != recorded[j - 1])
            break;
        count += is_boundary;
        j -= j > 0;
    }
    return count;
}

static const char *find_file(struct python_finder *finder, const cJSON *source)
{
    return source_find(&finder->places, source, finder->model_path,
                       lsp_root_of(finder->lsp, finder->model_path));
}

static const struct document *document_at(const struct python_finder *finder, const char *path)
{
    return map_find(&finder->lsp->documents, file_key(finder->places.paths.arena, path));
}

static bool is_in_workspace(const struct python_finder *finder, const char *path)
{
    return path && lsp_root_of(finder->lsp, path);
}

/* Without recorded code, the saved file vouches for the line, and the buffer must agree with it. */
static const char *matching_text(struct python_finder *finder, const cJSON *source,
                                 const struct python_line *line)
{
    const char *code = json_get_text(source, "code");

    if (!code || !line->document) {
        if (!source_matches(finder->texts, source, line->path, finder->model_path))
            return NULL;
        code = source_line(finder->texts, line->path, line->number + 1);
    }

    const char *text = line->document ? lines_at(&line->document->lines, line->number) : code;
    return text && source_reads_as(text, code) ? text : NULL;
}

struct namesakes {
    const char *recorded, *code;
    struct python_line best;
    int most_names;
};

static void offer(void *item, void *data)
{
    const struct document *document = item;
    struct namesakes *search = data;
    const char *text = lines_at(&document->lines, search->best.number);
    int names = shared_names(document->path, search->recorded);

    if (!document->is_model && names > search->most_names && text &&
        source_reads_as(text, search->code)) {
        search->best = (struct python_line){document->path, document, search->best.number, text};
        search->most_names = names;
    }
}

struct python_line python_find(struct python_finder *finder, const cJSON *source)
{
    struct python_line line = {.path = find_file(finder, source),
                               .number = MAX(json_get_int(source, "line", 0), 0) - 1};

    if (line.path) {
        line.document = document_at(finder, line.path);
        line.text = matching_text(finder, source, &line);
    }

    /* The export may have run in a container or another checkout, with the files laid out anew. */
    struct namesakes search = {json_get_text(source, "file"), json_get_text(source, "code"), line,
                               0};
    if (search.recorded && search.code && !line.document && !is_in_workspace(finder, line.path))
        map_each(&finder->lsp->documents, offer, &search);
    return search.best;
}

bool python_may_be_in(struct python_finder *finder, const cJSON *source,
                      const struct document *document)
{
    const char *recorded = json_get_text(source, "file");

    if (!recorded || !shared_names(document->path, recorded))
        return false;

    const char *path = find_file(finder, source);
    return !is_in_workspace(finder, path) || document_at(finder, path) == document;
}
