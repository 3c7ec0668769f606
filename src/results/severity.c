#include "results/severity.h"

#include "base/util.h"

static const char *const severity_names[] = {"", "note", "warning", "error", NULL};

const char *severity_name(enum severity severity)
{
    return severity_names[severity];
}

enum severity severity_from_name(const char *name)
{
    int index = word_index(severity_names, name);

    return index < 0 ? SEVERITY_DEFAULT : (enum severity)index;
}
