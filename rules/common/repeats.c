#include "rules/common/repeats.h"

/* Each list stores its positions above those of the lists before, so nothing needs clearing. */
struct repeats {
    uint32_t *by_name;
    uint32_t base, highest;
};

static void *make_table(struct lint *lint)
{
    struct repeats *repeats = NEW(lint->arena, struct repeats);

    repeats->by_name = NEW_ARRAY(lint->arena, uint32_t, lint->model->n_linked_names);
    return repeats;
}

struct repeats *repeats_start(struct lint *lint)
{
    struct repeats *repeats = lint_shared(lint, make_table);

    repeats->base = repeats->highest + 1;
    return repeats;
}

uint32_t repeats_first(struct repeats *repeats, const struct name *name, uint32_t position)
{
    uint32_t *entry = &repeats->by_name[name->id];

    if (*entry < repeats->base) {
        *entry = repeats->base + position;
        repeats->highest = MAX(repeats->highest, *entry);
    }
    return *entry - repeats->base;
}
