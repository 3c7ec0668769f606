#include "lint/contract.h"

#include <fnmatch.h>

bool contract_matches(const struct contract_tensor *entry, const char *name)
{
    /* Brackets alone make no glob: exporters write names such as "x[0]". */
    return same_text(entry->name, name) ||
           (strpbrk(entry->name, "*?") && fnmatch(entry->name, name, 0) == 0);
}

const struct contract_tensor *contract_find(const struct contract_tensor *entries, size_t count,
                                            const char *name)
{
    const struct contract_tensor *found = NULL;

    for (size_t i = 0; i < count; i++) {
        if (same_text(entries[i].name, name))
            return &entries[i];
        if (contract_matches(&entries[i], name))
            found = &entries[i];
    }
    return found;
}

const struct contract_name *contract_name(const struct contract *contract, const char *name)
{
    for (size_t i = 0; i < contract->n_names; i++)
        if (same_text(contract->names[i].name, name))
            return &contract->names[i];
    return NULL;
}
