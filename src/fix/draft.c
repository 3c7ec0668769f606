#include "fix/draft.h"

#include <sys/stat.h>

static void check(const struct draft *draft, int64_t result)
{
    if (result < 0)
        arena_refuse(draft->arena, REFUSAL_UNREADABLE, "cannot write '%s': %s", draft->source.path,
                     strerror((int)-result));
}

struct draft *draft_open(struct arena *arena, const char *target)
{
    struct draft *draft = NEW(arena, struct draft);
    struct replacement *file = replacement_open(arena, target);

    *draft = (struct draft){arena, file, {.path = target, .fd = file->fd}};
    check(draft, file->fd);
    return draft;
}

void draft_finish(struct draft *draft, int64_t written)
{
    check(draft, written);
    draft->source.size = (uint64_t)written;
}

void draft_publish(struct draft *draft, const char *original)
{
    struct stat from, to;

    /* This fails only on a file system that has no permissions. */
    if (stat(original, &from) == 0 && fstat(draft->source.fd, &to) == 0)
        (void)fchmod(draft->source.fd, to.st_mode & (from.st_mode | S_IRWXU) & 0777);
    check(draft, replacement_publish(draft->file));
}
