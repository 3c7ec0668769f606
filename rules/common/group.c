#include "rules/common/group.h"

enum { NAMES_IN_A_MESSAGE = 3 };

void group_add(struct group *group, struct place place)
{
    if (!group->count)
        group->place = place;
    if (group->count < FINDING_TENSORS)
        group->names[group->count] = place.tensor;
    group->count++;
}

const char *group_text(struct arena *arena, const struct group *group)
{
    return names_text(arena, group->names, group->count, NAMES_IN_A_MESSAGE);
}

struct finding *group_attach(struct finding *finding, const struct group *group)
{
    for (size_t i = 0; i < MIN(group->count, FINDING_TENSORS); i++)
        finding_tensor(finding, group->names[i]);
    return finding;
}
