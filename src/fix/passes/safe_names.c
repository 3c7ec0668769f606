/* Names that are safe as paths, wherever the file has them. */
#include "fix/session.h"
#include "format/splice.h"
#include "format/visit.h"

#include <ctype.h>

struct renamer {
    struct fixer *fixer;
    struct splice *splice;
    struct names old;
    const struct name **fresh; /* By id in `old`. */
    size_t count;
};

/* NULL if the name is safe as it is. A dot is, except at the start or beside another. */
static const char *safe_spelling(struct arena *arena, const uint8_t *name, size_t length)
{
    char *text = NULL;

    for (size_t i = 0; i < length; i++) {
        if (isalnum(name[i]) || name[i] == '_' ||
            (i && (name[i] == '-' || (name[i] == '.' && name[i - 1] != '.'))))
            continue;
        text = text ? text : arena_strndup(arena, (const char *)name, length);
        text[i] = '_';
    }
    return text;
}

static bool rename_field(const struct visit *visit, void *data)
{
    struct renamer *renamer = data;
    struct fixer *fixer = renamer->fixer;
    struct span body = visit->field.body;

    if (!visit_holds_name(visit))
        return true;

    const uint8_t *bytes = window_bytes(visit->window, body);
    const char *safe = safe_spelling(fixer->arena, bytes, body.length);
    if (!safe)
        return true;

    const struct name *old = names_intern(&renamer->old, bytes, body.length);
    if (old->id == renamer->count) {
        *PUSH(fixer->arena, renamer->fresh, renamer->count) = edit_fresh_name(fixer->edit, safe);
        fixer_log(fixer, "renamed '%s' to '%s'", old->text, renamer->fresh[old->id]->text);
    }
    splice_replace(renamer->splice, body, renamer->fresh[old->id]);
    return true;
}

static void make_names_safe(struct fixer *fixer)
{
    struct window *window = fixer->model->window;
    struct renamer renamer = {fixer, splice_new(window), .old = {.arena = fixer->arena}};

    visit_model(window, (struct visitor){.enter = rename_field, .data = &renamer});
    fixer_commit_splice(fixer, renamer.splice);
}

static bool is_wanted(const struct fixer *fixer)
{
    return fixer->request->makes_names_safe;
}

const struct pass pass_safe_names = {"safe-names", STAGE_SAFE_NAMES, is_wanted, make_names_safe};
