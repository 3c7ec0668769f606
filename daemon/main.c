#include "daemon/listener.h"
#include "daemon/log.h"
#include "daemon/options.h"
#include "daemon/server.h"
#include "service/heap.h"
#include "service/stopper.h"

#include <sys/resource.h>

struct daemon {
    struct listener listener;
    struct stopper stopper;
    struct service *service;
    struct server *server;
};

/* The path is given up first, so that a client who sees its connection end can start another. */
static void stop(void *data)
{
    struct daemon *daemon = data;

    log_line("stopping");
    notify_manager("STOPPING=1");
    listener_release(&daemon->listener);
    server_close(daemon->server);
    service_close(daemon->service);
}

static void request_stop(void *stopper)
{
    stopper_request(stopper);
}

/* Connections and the data files of several models at once can pass the usual 1,024. */
static void allow_more_files(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = MAX(limit.rlim_cur, MIN(limit.rlim_max, 65536));
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

/* A directory that is also on the stored list keeps the options that it has there. */
static void add_watches(struct roots *roots, const cJSON *watches)
{
    const cJSON *watch;

    cJSON_ArrayForEach (watch, watches) {
        if (!map_find(&roots->by_path, json_get_text(watch, "path"))) {
            roots_keep(roots, watch);
            log_line("watching %s", json_get_text(watch, "path"));
        }
    }
}

static int serve(struct daemon_options *options)
{
    struct daemon daemon = {.stopper = {.on_stop = stop, .data = &daemon}};
    char *problem = listener_open(&daemon.listener, options->socket);

    if (problem) {
        fprintf(stderr, "onnxlintd: %s\n", problem);
        free(problem);
        return STATUS_TROUBLE;
    }

    uv_loop_t *loop = uv_default_loop();
    char *store = daemon_store_path(options, daemon.listener.path);
    allow_more_files();
    stopper_start(&daemon.stopper, loop);
    log_line("onnxlintd " ONNXLINT_VERSION " is listening on %s", daemon.listener.path);
    if (!store)
        log_line("the watch list will not be kept: there is no --state-dir and no $HOME");
    options->service.store = store;
    options->service.on_shutdown = request_stop;
    options->service.data = &daemon.stopper;
    daemon.service = service_new(loop, &options->service);
    daemon.server = server_new(daemon.service, daemon.listener.fd);
    add_watches(&daemon.service->roots, options->watches);
    notify_manager("READY=1");

    stopper_run(&daemon.stopper);
    service_free(daemon.service);
    free(store);
    return 0;
}

int main(int argc, char **argv)
{
    struct arena arena = {0};
    struct command_line line = {.arena = &arena, .program = "onnxlintd"};
    int status = STATUS_CLEAN;

    line_parse(&line, daemon_option_specs, argc, argv);
    if (line_value(&line, "help")) {
        printf("%s.\n\nUsage: onnxlintd [OPTION]...\n\n", daemon_summary);
        print_options(daemon_description, daemon_option_specs);
    } else if (line_value(&line, "version")) {
        puts("onnxlintd " ONNXLINT_VERSION);
    } else {
        struct daemon_options options = daemon_options_read(&line);

        status = serve(&options);
    }
    arena_free(&arena);
    return status;
}
