#include "fix/fixer.h"

/* An empty value removes the entry. */
static void set_metadata(struct fixer *fixer)
{
    for (size_t i = 0; i < fixer->request->n_metadata; i++) {
        const struct text_pair *entry = &fixer->request->metadata[i];
        bool is_removed = !entry->value || !*entry->value;

        edit_set_metadata(fixer->edit, entry->key, is_removed ? NULL : entry->value);
        if (is_removed)
            fixer_log(fixer, "removed '%s'", entry->key);
        else
            fixer_log(fixer, "set '%s' to '%s'", entry->key, entry->value);
    }
}

static bool is_wanted(const struct fixer *fixer)
{
    return fixer->request->n_metadata;
}

const struct pass pass_metadata = {"metadata", STAGE_LABEL, is_wanted, set_metadata};
