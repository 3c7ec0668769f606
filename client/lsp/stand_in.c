#include "client/lsp/stand_in.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/replace.h"

#include <limits.h>
#include <unistd.h>

/* Private to the user, and outside the workspace. NULL if it cannot be made. */
static char *make_directory(void)
{
    char parent[PATH_MAX] = "/tmp";

    uv_os_tmpdir(parent, &(size_t){sizeof parent});

    char *pattern = heap_printf("%s/onnxlint-lsp-XXXXXX", parent);
    char *directory = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    free(pattern);
    return directory;
}

bool stand_in_is_used(struct known_model *model)
{
    struct lsp *lsp = model->lsp;

    if (!lsp->editor.reads_targets || model->stamp.size <= LARGEST_DIRECT_MODEL)
        return false;
    if (!lsp->stand_ins)
        lsp->stand_ins = make_directory();
    if (lsp->stand_ins && !model->stand_in)
        model->stand_in =
            heap_printf("%s/%.200s.%08" PRIx32 ".txt", lsp->stand_ins, basename(model->path),
                        (uint32_t)hash_bytes(model->path, strlen(model->path), 0));
    return model->stand_in != NULL;
}

/* If it cannot be written, the diagnostics still say everything. */
void stand_in_write(const struct known_model *model, const char *text)
{
    struct arena arena = {0};
    const char *old;
    size_t length = strlen(text), old_length;

    if (file_read_text(&(struct dependencies){.arena = &arena}, model->stand_in, DEPENDENCY_OTHER,
                       length, &old, &old_length) ||
        !same_text(old, text))
        file_replace(&arena, model->stand_in, text, length);
    arena_free(&arena);
}

void stand_in_remove(struct known_model *model)
{
    if (model->stand_in)
        unlink(model->stand_in);
    free(model->stand_in);
    model->stand_in = NULL;
}

void stand_ins_close(struct lsp *lsp)
{
    if (lsp->stand_ins)
        rmdir(lsp->stand_ins);
    free(lsp->stand_ins);
    lsp->stand_ins = NULL;
}
