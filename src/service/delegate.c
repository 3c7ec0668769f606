#include "service/delegate.h"

#include "base/buffer.h"
#include "service/heap.h"
#include "service/protocol.h"
#include "service/remote.h"

#include <pthread.h>
#include <unistd.h>

static int compare_groups(const void *a, const void *b)
{
    gid_t first = *(const gid_t *)a, second = *(const gid_t *)b;

    return (first > second) - (first < second);
}

static char *own_groups;

static void find_groups(void)
{
    struct arena arena = {0};
    struct buffer text = {.arena = &arena};
    int room = getgroups(0, NULL);
    gid_t *groups = NEW_ARRAY(&arena, gid_t, room + 2);
    int count = getgroups(room, groups + 1) + 1;

    groups[0] = getegid();
    qsort(groups, (size_t)count, sizeof *groups, compare_groups);
    for (int i = 0; i < count; i++)
        if (!i || groups[i] != groups[i - 1])
            buffer_printf(&text, "%s%u", i ? "," : "", groups[i]);

    own_groups = must(strdup(buffer_text(&text)));
    arena_free(&arena);
}

const char *groups_text(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, find_groups);
    return own_groups;
}

void delegate_expect(cJSON *params, const char *path, bool is_strict)
{
    cJSON *expect = remote_expect(params, path);

    json_add_text(expect, "version", ONNXLINT_VERSION);
    json_add_text(expect, "groups", is_strict ? groups_text() : NULL);
    json_add_bool(expect, "data", true);
}

bool delegate_is_doubtful(const cJSON *reply)
{
    return json_get_int(json_get(reply, "error"), "code", ONNXLINT_OK) == ONNXLINT_UNREADABLE;
}
