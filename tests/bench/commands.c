/*
 * Times every command on generated inputs of two sizes, in a directory of its own under $TMPDIR,
 * and prints Markdown tables. The exit status is 1 if a command failed.
 *
 *     bench_commands [--rounds N] [--shrink N] [--generate] [INPUT...]
 */
#include "directory.h"
#include "inputs.h"
#include "measure.h"
#include "peer.h"
#include "process.h"
#include "tables.h"

#include "base/files.h"
#include "base/machine.h"

#include <err.h>
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The daemon caches nothing about a file that has only just been written. */
enum { SETTLED_MICROSECONDS = 100000 };

struct plan {
    int rounds;
    int shrink;          /* Divides every size. */
    bool only_generates; /* Into the working directory, for a profiler. */
};

static int size_of(const struct plan *plan, const struct input *input, enum scale scale)
{
    return MAX(input->size / plan->shrink / (scale == SCALE_SMALL ? 10 : 1), 1);
}

/* In a process of its own, whose memory does not count towards the peaks measured later. */
static void generate(struct arena *arena, const struct input *input, int size)
{
    pid_t pid = fork();

    if (pid == 0) {
        input_generate(arena, input, size, 0);
        if (input->form != FORM_DIRECTORY)
            input_generate(arena, input, size, 1);
        _exit(0);
    }
    if (pid < 0 || process_wait(pid) != 0)
        errx(1, "cannot generate '%s'", input->name);
}

struct trial {
    struct arena *arena;
    const struct input *input;
    int size;
    const struct column *column;
};

static struct cost run_client(const struct trial *trial, const char *route)
{
    struct arena *arena = trial->arena;
    bool is_diff = same_text(trial->column->arguments, "diff");
    const char *arguments =
        arena_printf(arena, "%s %s %s", trial->column->arguments,
                     input_path(arena, trial->input, trial->size, 0),
                     is_diff ? input_path(arena, trial->input, trial->size, 1) : route);

    return measure_client(arena, arguments, is_diff || trial->input->has_errors);
}

static const char *requests_of(const struct trial *trial)
{
    struct arena *arena = trial->arena;
    const char *path = path_absolute(arena, input_path(arena, trial->input, trial->size, 0));
    bool is_directory = trial->input->form == FORM_DIRECTORY;
    struct buffer lines = {.arena = arena};

    for (int i = 0; i < (is_directory ? trial->size : 1); i++)
        buffer_printf(
            &lines,
            "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"%s\",\"params\":{\"path\":\"%s\"}}\n",
            trial->column->method, is_directory ? input_member(arena, path, i) : path);
    return buffer_text(&lines);
}

static void keep_best(struct cost *kept, struct cost cost)
{
    *kept = cost_best(*kept, cost);
}

static void stop_daemon(pid_t daemon)
{
    kill(daemon, SIGTERM);
    if (process_wait(daemon) != 0)
        errx(1, "the daemon failed");
}

/* A new daemon is one with an empty cache. */
static void run_trial(const struct trial *trial, struct cost *costs)
{
    keep_best(&costs[ROUTE_LOCAL], run_client(trial, "--no-daemon"));
    if (!trial->column->method)
        return;

    pid_t daemon = daemon_start("");
    keep_best(&costs[ROUTE_SOCKET], measure_requests(daemon, requests_of(trial)));
    keep_best(&costs[ROUTE_SOCKET_CACHED], measure_requests(daemon, requests_of(trial)));
    stop_daemon(daemon);

    daemon = daemon_start("");
    keep_best(&costs[ROUTE_CLIENT], run_client(trial, ""));
    keep_best(&costs[ROUTE_CLIENT_CACHED], run_client(trial, ""));
    stop_daemon(daemon);
}

static void fill_row(const struct plan *plan, struct row *row, enum scale scale)
{
    struct arena arena = {0};
    struct trial trial = {&arena, row->input, size_of(plan, row->input, scale), NULL};

    if (mkdir("inputs", 0700) != 0 || chdir("inputs") != 0)
        err(1, "inputs");
    generate(&arena, row->input, trial.size);
    usleep(SETTLED_MICROSECONDS);
    for (int i = 0; i < COLUMNS; i++) {
        trial.column = &columns[i];
        if (row->input->form == FORM_DIRECTORY && !starts_with(columns[i].arguments, "check"))
            continue;
        for (int round = 0; round < plan->rounds; round++) {
            run_trial(&trial, row->costs[scale][i]);
            arena_reset(&arena);
        }
    }
    arena_free(&arena);
    if (chdir("..") != 0)
        err(1, "..");
    directory_remove("inputs");
}

static _Noreturn void usage(void)
{
    fputs("usage: bench_commands [--rounds N] [--shrink N] [--generate] [INPUT...]\ninputs:",
          stderr);
    for (const struct input *input = inputs; input->name; input++)
        fprintf(stderr, " %s", input->name);
    fputc('\n', stderr);
    exit(2);
}

static struct plan read_options(int argc, char **argv)
{
    static const struct option options[] = {{"rounds", required_argument, NULL, 'r'},
                                            {"shrink", required_argument, NULL, 's'},
                                            {"generate", no_argument, NULL, 'g'},
                                            {0}};
    struct plan plan = {.rounds = 2, .shrink = 1};

    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'r')
            plan.rounds = (int)strtol(optarg, NULL, 10);
        else if (option == 's')
            plan.shrink = (int)strtol(optarg, NULL, 10);
        else if (option == 'g')
            plan.only_generates = true;
        else
            usage();
    }
    if (plan.rounds < 1 || plan.shrink < 1)
        usage();
    return plan;
}

int main(int argc, char **argv)
{
    static struct arena arena;
    struct plan plan = read_options(argc, argv);
    const char *const *names = (const char *const *)argv + optind;
    struct row *rows = NULL;
    size_t n_rows = 0;

    for (const struct input *input = inputs; input->name; input++)
        if (!names[0] || word_index(names, input->name) >= 0)
            *PUSH(&arena, rows, n_rows) =
                (struct row){.input = input, .size = size_of(&plan, input, SCALE_LARGE)};
    if (n_rows < (size_t)(argc - optind))
        usage();
    if (plan.only_generates) {
        for (size_t i = 0; i < n_rows; i++)
            generate(&arena, rows[i].input, rows[i].size);
        return 0;
    }

    char directory[PATH_MAX];
    double load = 0;

    directory_enter_new("bench", directory);
    getloadavg(&load, 1);
    setenv("ONNXLINT_SOCKET", path_join(&arena, directory, "inputs/sock"), true);
    for (size_t i = 0; i < n_rows; i++) {
        fprintf(stderr, "%s%s", rows[i].input->name, i + 1 < n_rows ? " " : "\n");
        fill_row(&plan, &rows[i], SCALE_SMALL);
        fill_row(&plan, &rows[i], SCALE_LARGE);
    }
    directory_remove(directory);
    printf("%d cores, load average %.1f at the start, %d round%s\n\n", processor_count(), load,
           plan.rounds, plural((uint64_t)plan.rounds));
    tables_print(&arena, rows, n_rows);
    return 0;
}
