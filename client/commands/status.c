#include "base/buffer.h"
#include "base/files.h"
#include "base/terminal.h"
#include "client/manage.h"
#include "results/amounts.h"
#include "results/words.h"

#include <time.h>

static const char *duration_text(struct arena *arena, int64_t seconds)
{
    enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

    if (seconds < 2 * MINUTE)
        return arena_printf(arena, "%" PRId64 " s", MAX(seconds, 0));
    if (seconds < 2 * HOUR)
        return arena_printf(arena, "%" PRId64 " min", seconds / MINUTE);
    if (seconds < 2 * DAY)
        return arena_printf(arena, "%" PRId64 " h", seconds / HOUR);
    return arena_printf(arena, "%" PRId64 " days", seconds / DAY);
}

static const char *state_text(struct arena *arena, const cJSON *model)
{
    const char *verdict = verdict_text(arena, model);

    if (json_get_bool(model, "settled"))
        return verdict;
    if (!json_get(model, "checked_at"))
        return "being written or checked";
    return arena_printf(arena, "being written or checked; before, %s", verdict);
}

/* A model within two roots is shown under the nearer, which comes later in the list. */
static bool belongs_to(const cJSON *root, const char *path)
{
    for (const cJSON *other = root->next; other; other = other->next)
        if (path_within(other->valuestring, path))
            return false;
    return path_within(root->valuestring, path) != NULL;
}

static void print_root(struct invocation *call, const cJSON *root, const cJSON *models)
{
    struct arena *arena = call->arena;
    struct table table = {.arena = arena, .align = "lrl"};
    uint64_t n_models = 0, n_failing = 0;
    const cJSON *model;

    cJSON_ArrayForEach (model, models) {
        const char *path = json_get_text(model, "path");
        int64_t checked_at = json_get_int(model, "checked_at", 0);

        if (!belongs_to(root, path))
            continue;
        n_models++;
        n_failing += json_get(model, "failure") || json_get_int(model, "errors", 0) > 0;
        TABLE_ROW(&table, path_within(root->valuestring, path),
                  checked_at
                      ? arena_printf(arena, "%s ago", duration_text(arena, time(NULL) - checked_at))
                      : NULL,
                  state_text(arena, model));
    }
    printf("\n%s: %s model%s", painted(arena, call->colour, BOLD, root->valuestring),
           text_of_count(arena, n_models), plural(n_models));
    if (n_failing)
        printf(", %s", painted(arena, call->colour, RED,
                               arena_printf(arena, "%s failing", text_of_count(arena, n_failing))));
    putchar('\n');
    table_print(stdout, &table, 2, false);
}

static void print_problems(struct invocation *call, const cJSON *problems)
{
    struct arena *arena = call->arena;
    const cJSON *problem;

    if (cJSON_GetArraySize(problems) > 0)
        puts("\nProblems:");
    cJSON_ArrayForEach (problem, problems) {
        int64_t count = json_get_int(problem, "count", 0);

        printf("  %s", painted(arena, call->colour, RED, json_get_text(problem, "message")));
        if (count)
            printf(" (%s ago; %" PRId64 " failure%s in all)",
                   duration_text(arena, time(NULL) - json_get_int(problem, "at", 0)), count,
                   plural((uint64_t)count));
        putchar('\n');
    }
}

static void print_status(struct invocation *call, const cJSON *status)
{
    struct arena *arena = call->arena;
    const cJSON *cache = json_get(status, "cache"), *queue = json_get(status, "queue");
    const cJSON *roots = json_get(status, "roots"), *root;

    printf("onnxlintd %s, pid %" PRId64 ", up %s\n",
           painted(arena, false, PLAIN, json_get_text(status, "version")),
           json_get_int(status, "pid", 0), duration_text(arena, json_get_int(status, "uptime", 0)));
    printf("Cache: %s of %s MiB, %s hits, %s misses\n", bytes_of(arena, cache),
           text_of_count(arena, (uint64_t)json_get_int(cache, "capacity", 0) >> 20),
           count_at(arena, cache, "hits"), count_at(arena, cache, "misses"));
    printf("Work: %s of %s workers busy; %s requests, %s paths and %s hooks pending\n",
           count_at(arena, queue, "running"), count_at(arena, queue, "workers"),
           count_at(arena, queue, "requests"), count_at(arena, queue, "paths"),
           count_at(arena, queue, "hooks"));
    if (json_get_int(status, "polled_paths", 0))
        printf("Polling: %s paths\n", count_at(arena, status, "polled_paths"));
    print_problems(call, json_get(status, "problems"));
    cJSON_ArrayForEach (root, roots)
        print_root(call, root, json_get(status, "models"));
    if (cJSON_GetArraySize(roots) == 0)
        puts("\nNo directory is watched. Add one with `onnxlint-client watch --detach DIR`.");
}

static int run(struct invocation *call)
{
    const cJSON *status = manage_call(call, manage_connect(call), "status", NULL, "status");

    if (!status)
        return STATUS_TROUBLE;
    if (same_text(call->format, "json"))
        puts(json_print(call->arena, status));
    else
        print_status(call, status);
    return STATUS_CLEAN;
}

const struct command command_status = {
    .name = "status",
    .operands = "",
    .summary = "Show the daemon's state, and the latest verdict on each watched model",
    .groups = OPTIONS_SOCKET,
    .formats = WORDS("text", "json"),
    .run = run,
};
