/*
 * Measures a real daemon against its goals, in a directory of its own under $TMPDIR. The exit
 * status is 1 if an answer was wrong; a missed goal is only printed, as times depend on the load.
 * Files that other programs make in $TMPDIR wake the watcher, so choose a quiet one.
 *
 *     bench_daemon [GIGABYTES]    the size of the long scan; 4 by default
 */
#include "daemon_models.h"
#include "directory.h"
#include "peer.h"
#include "process.h"

#include "service/heap.h"

#include <err.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NODES = 500 };

struct bench {
    char directory[PATH_MAX];
    pid_t pid;
    struct peer peer;
};

static const char *goal(bool is_met)
{
    return is_met ? "met" : "MISSED";
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double quantile(double *times, size_t count, double share)
{
    qsort(times, count, sizeof *times, compare_times);
    return times[(size_t)(share * (double)(count - 1))];
}

static char *request_for(const struct bench *bench, const char *method, const char *name,
                         const char *more)
{
    return heap_printf(
        "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"%s\",\"params\":{\"path\":\"%s/%s\"%s}}\n",
        method, bench->directory, name, more);
}

static const char *must_hear(struct peer *peer, const char *part)
{
    const char *line = peer_line(peer);

    if (!line || !strstr(line, part))
        errx(1, "expected %s in: %.300s", part, line ? line : "the end of the stream");
    return line;
}

static double round_trip(struct peer *peer, const char *request, const char *part)
{
    double start = seconds_now();

    peer_write(peer, request, strlen(request));
    must_hear(peer, part);
    return seconds_now() - start;
}

static double call(struct bench *bench, struct peer *peer, const char *method, const char *name,
                   const char *part)
{
    char *request = request_for(bench, method, name, "");
    double seconds = round_trip(peer, request, part);

    free(request);
    return seconds;
}

static const char *counts(bool is_broken)
{
    return is_broken ? "\"errors\":1," : "\"errors\":0,";
}

/* A process that sends back what it reads, and does nothing else. */
static struct peer start_echo(pid_t *pid)
{
    int ends[2];
    char bytes[4096];

    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0 || (*pid = fork()) < 0)
        err(1, "echo");
    close(ends[*pid == 0 ? 0 : 1]);
    if (*pid > 0)
        return peer_of(ends[0]);
    for (ssize_t got; (got = read(ends[1], bytes, sizeof bytes)) > 0;)
        if (write(ends[1], bytes, (size_t)got) != got)
            break;
    _exit(0);
}

/* In alternating bursts, so that both meet the same load. */
static void measure_cached_check(struct bench *bench)
{
    enum { COUNT = 20000, BURST = 200 };
    static double echoes[COUNT], checks[COUNT];
    char *request = request_for(bench, "check", "good.onnxtxt", "");
    pid_t pid;
    struct peer echo = start_echo(&pid);

    for (int first = 0; first < COUNT; first += BURST) {
        for (int i = first; i < first + BURST; i++)
            echoes[i] = round_trip(&echo, request, "\"check\"");
        for (int i = first; i < first + BURST; i++)
            checks[i] = round_trip(&bench->peer, request, counts(false));
    }
    peer_close(&echo);
    process_wait(pid);
    free(request);

    double bare = quantile(echoes, COUNT, 0.5), cached = quantile(checks, COUNT, 0.5);
    printf("cached check: median %.1f us, echo %.1f us: %.2f times; goal 3: %s\n", cached * 1e6,
           bare * 1e6, cached / bare, goal(cached <= 3 * bare));
}

static void measure_verdict_delay(struct bench *bench)
{
    enum { COUNT = 40 };
    static const char subscribe[] = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"subscribe\"}\n";
    double delays[COUNT], checks[COUNT];
    struct peer news = peer_connect("sock");

    round_trip(&news, subscribe, "roots");
    for (int i = 0; i < COUNT; i++) {
        write_chain("own.onnxtxt", NODES, i % 2);
        checks[i] = call(bench, &bench->peer, "check", "own.onnxtxt", counts(i % 2));
        write_chain("watched/m.onnxtxt", NODES, i % 2);

        double start = seconds_now();
        must_hear(&news, counts(i % 2));
        delays[i] = seconds_now() - start;
    }
    peer_close(&news);

    double own = quantile(checks, COUNT, 0.5), worst = quantile(delays, COUNT, 1);
    printf("verdict after a write: median %.0f ms, worst %.0f ms, of which the check %.1f ms; "
           "goal 100 ms more: %s\n",
           quantile(delays, COUNT, 0.5) * 1e3, worst * 1e3, own * 1e3, goal(worst <= own + 0.1));
}

static void measure_crowd(struct bench *bench)
{
    enum { CLIENTS = 200, ROUNDS = 50 };
    struct peer peers[CLIENTS];
    char *names[CLIENTS], *requests[CLIENTS];

    for (int i = 0; i < CLIENTS; i++) {
        names[i] = heap_printf("crowd-%d.onnxtxt", i);
        write_chain(names[i], NODES, i % 3 == 0);
        requests[i] = request_for(bench, "check", names[i], "");
        peers[i] = peer_connect("sock");
    }

    double start = seconds_now();
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < CLIENTS; i++)
            peer_write(&peers[i], requests[(i + round) % CLIENTS],
                       strlen(requests[(i + round) % CLIENTS]));
        for (int i = 0; i < CLIENTS; i++) {
            int asked = (i + round) % CLIENTS;

            if (!strstr(must_hear(&peers[i], names[asked]), counts(asked % 3 == 0)))
                errx(1, "a wrong answer about %s", names[asked]);
        }
    }
    printf("%d clients at once: all %d answers right, in %.2f s\n", CLIENTS, CLIENTS * ROUNDS,
           seconds_now() - start);
    for (int i = 0; i < CLIENTS; i++) {
        peer_close(&peers[i]);
        free(names[i]);
        free(requests[i]);
    }
}

static void measure_status_during_scan(struct bench *bench, double gigabytes)
{
    enum { MOST = 20000 };
    static const char status[] = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"status\"}\n";
    static double times[MOST], echoes[MOST];
    char *request = request_for(bench, "check", "heavy.onnxtxt", "");
    struct peer scanner = peer_connect("sock");
    size_t count = 0;

    write_heavy("heavy.onnxtxt", "heavy.bin", (int64_t)(gigabytes * 1e9));

    pid_t pid;
    struct peer echo = start_echo(&pid);
    double start = seconds_now();
    peer_write(&scanner, request, strlen(request));
    do {
        bool is_echo_first = count % 2; /* The first after a pause has to wake a processor. */

        if (is_echo_first)
            echoes[count] = round_trip(&echo, status, "status");
        times[count] = round_trip(&bench->peer, status, "roots");
        if (!is_echo_first)
            echoes[count] = round_trip(&echo, status, "status");
        count++;
    } while (count < MOST && poll(&(struct pollfd){scanner.fd, POLLIN, 0}, 1, 2) == 0);
    must_hear(&scanner, counts(false));

    double worst = quantile(times, count, 1);
    printf("status during a %.1f GB scan of %.1f s: median %.2f ms, 99%% %.2f ms, worst of %zu "
           "%.2f ms "
           "(echo %.2f ms); goal 10 ms: %s\n",
           gigabytes, seconds_now() - start, quantile(times, count, 0.5) * 1e3,
           quantile(times, count, 0.99) * 1e3, count, worst * 1e3, quantile(echoes, count, 1) * 1e3,
           goal(worst < 0.01));
    peer_close(&echo);
    process_wait(pid);
    unlink("heavy.bin");
    peer_close(&scanner);
    free(request);
}

static void measure_idle(const struct bench *bench)
{
    enum { SECONDS = 5 };

    sleep(1);

    double before = process_cpu_seconds(bench->pid);
    sleep(SECONDS);

    double used = process_cpu_seconds(bench->pid) - before;
    printf("idle, watching: %.3f ms of CPU in %d s; goal none: %s\n", used * 1e3, SECONDS,
           goal(used < 0.001));
}

/* Ten requests for each rewrite. Every fifth rewrite cuts the file while it is being read. */
static void churn(struct bench *bench, int rewrites)
{
    for (int i = 0; i < rewrites; i++) {
        char *name = heap_printf("watched/%d.onnxtxt", i % 200);
        char *request = request_for(bench, "check", name, "");

        write_chain(name, NODES, i % 3 == 0);
        peer_write(&bench->peer, request, strlen(request));
        if (i % 5 == 0 && truncate(name, 1000 + i % 1000) != 0)
            err(1, "%s", name);
        must_hear(&bench->peer, i % 5 == 0 ? "\"id\":1" : counts(i % 3 == 0));
        for (int j = 0; j < 9; j++)
            call(bench, &bench->peer, j ? "check" : "shapes", "good.onnxtxt", "\"result\"");
        free(request);
        free(name);
    }
}

static void measure_memory(struct bench *bench)
{
    enum { REWRITES = 10000 };

    churn(bench, REWRITES / 5);

    double before = process_megabytes(bench->pid, "VmRSS:");
    churn(bench, REWRITES / 2);

    double halfway = process_megabytes(bench->pid, "VmRSS:");
    churn(bench, REWRITES / 2);

    double after = process_megabytes(bench->pid, "VmRSS:");
    printf("memory over %d requests and %d rewrites: %.1f, %.1f, %.1f MB; goal flat: %s\n",
           10 * REWRITES, REWRITES, before, halfway, after, goal(after < before + 1));
}

int main(int argc, char **argv)
{
    double gigabytes = argc > 1 ? strtod(argv[1], NULL) : 4, load = 0;
    struct bench bench = {0};

    if (argc > 2 || !(gigabytes >= 0.01 && gigabytes <= 1000))
        errx(2, "usage: bench_daemon [GIGABYTES]");
    directory_enter_new("bench", bench.directory);
    if (mkdir("watched", 0700) != 0)
        err(1, "watched");
    setvbuf(stdout, NULL, _IOLBF, 0);
    getloadavg(&load, 1);
    printf("%ld cores, load average %.1f\n", sysconf(_SC_NPROCESSORS_ONLN), load);

    write_chain("good.onnxtxt", NODES, false);
    bench.pid = daemon_start("--watch watched");
    bench.peer = peer_connect("sock");
    await_trusted_stamp("good.onnxtxt");
    measure_cached_check(&bench);
    measure_verdict_delay(&bench);
    measure_crowd(&bench);
    measure_status_during_scan(&bench, gigabytes);
    measure_idle(&bench);
    measure_memory(&bench);

    peer_close(&bench.peer);
    kill(bench.pid, SIGTERM);

    int status = process_wait(bench.pid);
    directory_remove(bench.directory);
    return status != 0;
}
