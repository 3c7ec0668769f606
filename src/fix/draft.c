#include "fix/draft.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void check(const struct draft *draft, int64_t result)
{
    if (result < 0)
        arena_refuse(draft->arena, REFUSAL_UNREADABLE, "cannot write '%s': %s", draft->target,
                     strerror(errno));
}

static void discard(void *data)
{
    struct draft *draft = data;

    if (draft->source.fd >= 0)
        close(draft->source.fd);
    if (draft->temporary)
        unlink(draft->temporary);
}

/* Links the open file under a hidden name, or creates one of that name if none is open. */
static void give_name(struct draft *draft)
{
    const char *open_file = arena_printf(draft->arena, "/proc/self/fd/%d", draft->source.fd);
    const char *directory = path_directory(draft->arena, draft->target);

    for (unsigned attempt = 0; !draft->temporary; attempt++) {
        const char *name =
            arena_printf(draft->arena, "%s/.onnxlint-%d-%u.tmp", directory, getpid(), attempt);
        int result =
            draft->source.fd >= 0
                ? linkat(AT_FDCWD, open_file, AT_FDCWD, name, AT_SYMLINK_FOLLOW)
                : (draft->source.fd = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666));

        if (result >= 0)
            draft->temporary = name;
        else if (errno != EEXIST)
            check(draft, result);
    }
}

struct draft *draft_open(struct arena *arena, const char *target)
{
    struct draft *draft = NEW(arena, struct draft);
    const char *directory = path_directory(arena, target);

    *draft = (struct draft){.arena = arena, .target = target, .source = {.path = target, .fd = -1}};
    arena_defer(arena, discard, draft);
    /* A file with no name leaves nothing behind after a kill. Network file systems have none. */
    draft->source.fd = open(directory, O_RDWR | O_TMPFILE | O_CLOEXEC, 0666);
    if (draft->source.fd < 0)
        give_name(draft);
    return draft;
}

void draft_finish(struct draft *draft, int64_t written)
{
    errno = written < 0 ? (int)-written : 0;
    check(draft, written);
    draft->source.size = (uint64_t)written;
}

void draft_publish(struct draft *draft)
{
    struct stat old;

    if (stat(draft->target, &old) == 0) {
        /* Only a privileged user can give a file away, and then the mode still applies. */
        if (fchown(draft->source.fd, old.st_uid, old.st_gid) != 0 && errno != EPERM &&
            errno != EINVAL)
            check(draft, -1);
        check(draft, fchmod(draft->source.fd, old.st_mode & 0777));
    }
    check(draft, fsync(draft->source.fd));
    give_name(draft);
    check(draft, rename(draft->temporary, draft->target));
    draft->temporary = NULL;
}
