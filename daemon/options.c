#include "daemon/options.h"

#include "base/hash.h"
#include "service/address.h"
#include "service/heap.h"
#include "service/paths.h"
#include "service/watch/options.h"

enum { DEFAULT_CACHE_MB = 32, LARGEST_CACHE_MB = 4095 };

const char daemon_summary[] = "Check ONNX models on request and as they are written";
const char daemon_description[] =
    "It serves JSON-RPC on a private Unix socket, caches results, and watches directories. It "
    "stays "
    "in the foreground, logs to standard error, and stops on SIGTERM, SIGINT or SIGHUP. Use it "
    "through 'onnxlint-client check', 'watch --detach', 'status' and 'stop'.";

const struct option_spec daemon_option_specs[] = {
    {"socket", "PATH",
     "Listen here; by default $ONNXLINT_SOCKET, else $XDG_RUNTIME_DIR/onnxlint/sock, else "
     "/tmp/onnxlint-UID/sock",
     0},
    {"watch", "DIR", "Follow a directory for this run; repeatable", 0},
    WATCH_OPTIONS,
    {"cache-size", "MB", "Memory for cached results (default 32)", 0},
    {"state-dir", "DIR", "Keep the watch list here; by default $XDG_STATE_HOME/onnxlint", 0},
    {"help", NULL, "Show this help", 'h'},
    {"version", NULL, "Show the version", 'V'},
    {0},
};

static cJSON *read_watches(const struct command_line *line)
{
    struct word_list directories = line_values(line, "watch");
    cJSON *watches = json_owned(line->arena, cJSON_CreateArray());

    for (size_t i = 0; i < directories.count; i++) {
        int error = directory_error(directories.items[i]);

        if (error)
            line_refuse(line, "--watch '%s': %s", directories.items[i], strerror(-error));

        char *path = path_normalised(directories.items[i]);
        json_add_path(json_add_object(watches, NULL), "path", path);
        free(path);
    }
    return watches;
}

struct daemon_options daemon_options_read(const struct command_line *line)
{
    struct watcher_options watching = watch_options_read(line);
    const char *state_dir = line_value(line, "state-dir");
    int64_t cache_mb = line_int(line, "cache-size", DEFAULT_CACHE_MB, 0, LARGEST_CACHE_MB);
    cJSON *hook = json_owned(line->arena, cJSON_CreateObject());

    if (line->operands.count)
        line_refuse(line, "unexpected argument '%s'; to follow a directory, use --watch",
                    line->operands.items[0]);
    if (state_dir && !*state_dir)
        line_refuse(line, "--state-dir '': expected a directory");
    watch_options_add_hook(line, hook);
    return (struct daemon_options){.socket = line_value(line, "socket"),
                                   .state_dir = state_dir,
                                   .watches = read_watches(line),
                                   .service = {.cache_bytes = (size_t)cache_mb << 20,
                                               .settle_ms = watching.settle_ms,
                                               .only_polls = watching.only_polls,
                                               .hook = hook}};
}

/* Daemons on different sockets keep different lists. */
static char *store_name(const char *socket)
{
    char standard[PATH_MAX];

    if (same_text(socket, socket_standard_path(standard)))
        return heap_printf("watches.json");

    char *path = path_normalised(socket);
    char *name = heap_printf("watches-%016" PRIx64 ".json", hash_bytes(path, strlen(path), 0));
    free(path);
    return name;
}

char *daemon_store_path(const struct daemon_options *options, const char *socket)
{
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");

    if (options->state_dir)
        return heap_printf("%s/watches.json", options->state_dir);

    char *name = store_name(socket), *path = NULL;
    if (state && state[0] == '/')
        path = heap_printf("%s/onnxlint/%s", state, name);
    else if (home && home[0] == '/')
        path = heap_printf("%s/.local/state/onnxlint/%s", home, name);
    free(name);
    return path;
}
