#include "daemon/options.h"

#include "base/hash.h"
#include "service/address.h"
#include "service/heap.h"
#include "service/paths.h"

#include <getopt.h>

enum { GO_ON = -1, BAD_USAGE = 2, DEFAULT_CACHE_MB = 32 };

static const char usage[] =
    "Usage: onnxlintd [OPTION]...\n"
    "Check ONNX models on request and as they are written. Runs in the foreground.\n"
    "\n"
    "  --socket PATH       Listen here. Default: $ONNXLINT_SOCKET, else\n"
    "                      $XDG_RUNTIME_DIR/onnxlint/sock, else /tmp/onnxlint-UID/sock\n"
    "  --watch DIR         Follow a directory for this run; repeatable\n"
    "  --exec COMMAND      Run it on each failing model, with the path as its last\n"
    "                      argument and the JSON on standard input\n"
    "  --fail-on SEVERITY  What is failing, for --exec: error (default), warning, note\n"
    "  --settle SECONDS    Wait this long before reporting a model that looks\n"
    "                      half-written (default 3)\n"
    "  --poll              Poll every directory, and use no inotify\n"
    "  --cache-size MB     Memory for cached results (default 32)\n"
    "  --state-dir DIR     Keep the watch list here. Default: $XDG_STATE_HOME/onnxlint\n"
    "  -h, --help          Print this and exit\n"
    "  -V, --version       Print the version and exit\n"
    "\n"
    "Use it through 'onnxlint-client check', 'watch --detach', 'status' and 'stop'.\n";

static const struct option known[] = {
    {"socket", required_argument, NULL, 's'},
    {"watch", required_argument, NULL, 'w'},
    {"exec", required_argument, NULL, 'e'},
    {"fail-on", required_argument, NULL, 'f'},
    {"settle", required_argument, NULL, 't'},
    {"poll", no_argument, NULL, 'p'},
    {"cache-size", required_argument, NULL, 'c'},
    {"state-dir", required_argument, NULL, 'd'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

static int refuse(const char *option, const char *value, const char *fault)
{
    fprintf(stderr, "onnxlintd: %s '%s': %s\n", option, value, fault);
    return BAD_USAGE;
}

static int add_watch(struct daemon_options *options, const char *directory)
{
    int error = directory_error(directory);

    if (error)
        return refuse("--watch", directory, strerror(-error));

    char *path = path_normalised(directory);
    cJSON_AddStringToObject(json_add_object(options->watches, NULL), "path", path);
    free(path);
    return GO_ON;
}

static int set_hook(struct daemon_options *options, const char *command)
{
    const char *fault = json_get(options->hook, "exec") ? "only one hook may be given"
                                                        : hook_parse(command, options->hook);

    return fault ? refuse("--exec", command, fault) : GO_ON;
}

static int set_fail_on(struct daemon_options *options, const char *severity)
{
    cJSON_DeleteItemFromObjectCaseSensitive(options->hook, "fail_on");
    json_add_text(options->hook, "fail_on", severity);
    if (hook_fault(options->hook))
        return refuse("--fail-on", severity, "expected error, warning or note");
    return GO_ON;
}

static int set_cache_size(struct daemon_options *options, const char *text)
{
    char *end;
    long megabytes = strtol(text, &end, 10);

    if (end == text || *end || megabytes < 0 || megabytes > 4095)
        return refuse("--cache-size", text, "expected a whole number from 0 to 4095");
    options->service.cache_bytes = (size_t)megabytes << 20;
    return GO_ON;
}

static int apply(struct daemon_options *options, int letter, const char *value)
{
    switch (letter) {
    case 's':
        options->socket = value;
        return GO_ON;
    case 'd':
        options->state_dir = value;
        return *value ? GO_ON : refuse("--state-dir", value, "expected a directory");
    case 'p':
        options->service.only_polls = true;
        return GO_ON;
    case 't':
        return watcher_parse_settle(value, &options->service.settle_ms)
                   ? GO_ON
                   : refuse("--settle", value, WATCH_SETTLE_RANGE);
    case 'c':
        return set_cache_size(options, value);
    case 'w':
        return add_watch(options, value);
    case 'e':
        return set_hook(options, value);
    case 'f':
        return set_fail_on(options, value);
    case 'h':
        fputs(usage, stdout);
        return 0;
    case 'V':
        puts("onnxlintd " ONNXLINT_VERSION);
        return 0;
    default:
        fputs("Try 'onnxlintd --help'.\n", stderr);
        return BAD_USAGE;
    }
}

int daemon_options_parse(struct daemon_options *options, int argc, char **argv)
{
    int status = GO_ON;

    *options = (struct daemon_options){
        .watches = cJSON_CreateArray(),
        .hook = cJSON_CreateObject(),
        .service = {.cache_bytes = DEFAULT_CACHE_MB << 20, .settle_ms = WATCH_SETTLE_MS}};
    options->service.hook = options->hook;
    for (int letter; status == GO_ON && (letter = getopt_long(argc, argv, "hV", known, NULL)) >= 0;)
        status = apply(options, letter, optarg);
    if (status == GO_ON && optind < argc)
        return refuse("unexpected argument", argv[optind], "to follow a directory, use --watch");
    return status;
}

void daemon_options_free(struct daemon_options *options)
{
    cJSON_Delete(options->watches);
    cJSON_Delete(options->hook);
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
