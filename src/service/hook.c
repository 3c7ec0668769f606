#include "service/hook.h"

#include "results/totals.h"
#include "service/bounds.h"
#include "service/heap.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wordexp.h>

struct hook_run {
    struct hooks *hooks;
    cJSON *words; /* The command, then the path. */
    char *directory, *verdict;
    uv_process_t process;
    uv_timer_t deadline;
    TAILQ_ENTRY(hook_run) link;
};

struct hooks {
    uv_loop_t *loop;
    void (*on_notice)(void *data, const char *text);
    void *data;
    TAILQ_HEAD(, hook_run) waiting, running;
    size_t n_waiting, n_running;
    cJSON *failures; /* By program: the latest, and how many there were. */
};

/* A mistyped program would otherwise show only when the first alert is lost. */
static const char *program_fault(const char *program)
{
    struct stat status;

    /* A bare name is looked up on the PATH of whoever runs the hook. */
    if (!strchr(program, '/'))
        return NULL;
    if (stat(program, &status) != 0)
        return "its program does not exist";
    return S_ISREG(status.st_mode) && access(program, X_OK) == 0 ? NULL
                                                                 : "its program is not executable";
}

const char *hook_parse(const char *command, cJSON *hook)
{
    wordexp_t words;
    int error = wordexp(command, &words, WRDE_NOCMD);

    if (error == WRDE_BADCHAR || error == WRDE_CMDSUB)
        return "it is not run by a shell; put pipes, redirections and the like in a script";
    if (error)
        return "its quotes or brackets do not match";

    char *directory = getcwd(NULL, 0);
    json_add(hook, "exec",
             cJSON_CreateStringArray((const char *const *)words.we_wordv, (int)words.we_wordc));
    if (directory)
        json_add_path(hook, "exec_directory", directory);
    free(directory);

    const char *fault = words.we_wordc ? program_fault(words.we_wordv[0]) : "it is empty";
    wordfree(&words);
    return fault;
}

const char *hook_fault(const cJSON *hook)
{
    const cJSON *command = json_get(hook, "exec"), *word;
    const char *directory = json_get_text(hook, "exec_directory");
    const char *fail_on = json_get_text(hook, "fail_on");
    bool is_list = cJSON_IsArray(command) && command->child;

    cJSON_ArrayForEach (word, command)
        is_list &= cJSON_IsString(word);
    if (command && !is_list)
        return "'exec' must be a list of strings: a program and its first arguments";
    if (json_get(hook, "exec_directory") && (!directory || directory[0] != '/'))
        return "'exec_directory' must be an absolute path";
    if (json_get(hook, "fail_on") && (!fail_on || !severity_from_name(fail_on)))
        return "'fail_on' must be error, warning or note";
    return NULL;
}

bool hook_equal(const cJSON *a, const cJSON *b)
{
    for (const char *const *key = WORDS("exec", "exec_directory", "fail_on"); *key; key++)
        if ((json_get(a, *key) || json_get(b, *key)) &&
            !cJSON_Compare(json_get(a, *key), json_get(b, *key), true))
            return false;
    return true;
}

static bool fails(const char *verdict, const char *fail_on)
{
    cJSON *file = json_parse(verdict, strlen(verdict), NULL);
    struct totals totals = {0};

    totals_add(&totals, file);
    cJSON_Delete(file);
    return totals.failures ||
           totals_reach(&totals, fail_on ? severity_from_name(fail_on) : SEVERITY_ERROR);
}

static void note_failure(struct hooks *hooks, const char *program, const char *text)
{
    int64_t count = json_get_int(json_get(hooks->failures, program), "count", 0);
    cJSON *failure = must(cJSON_CreateObject());

    json_add_text(failure, "message", text);
    json_add_int(failure, "count", count + 1);
    json_add_int(failure, "at", time(NULL));
    cJSON_DeleteItemFromObjectCaseSensitive(hooks->failures, program);
    cJSON_AddItemToObject(hooks->failures, program, failure);
}

/* Frees `what`. */
static void complain(const struct hook_run *run, char *what)
{
    const cJSON *program = run->words->child;
    char *text =
        heap_printf("%s: the hook %s %s", program->prev->valuestring, program->valuestring, what);

    note_failure(run->hooks, program->valuestring, text);
    run->hooks->on_notice(run->hooks->data, text);
    free(text);
    free(what);
}

static void free_run(struct hook_run *run)
{
    free(run->verdict);
    cJSON_Delete(run->words);
    free(run->directory);
    free(run);
}

static void after_deadline_closed(uv_handle_t *deadline)
{
    free_run(deadline->data);
}

static void after_process_closed(uv_handle_t *process)
{
    struct hook_run *run = process->data;

    uv_close((uv_handle_t *)&run->deadline, after_deadline_closed);
}

static void retire(struct hook_run *run)
{
    TAILQ_REMOVE(&run->hooks->running, run, link);
    run->hooks->n_running--;
    uv_timer_stop(&run->deadline);
    uv_close((uv_handle_t *)&run->process, after_process_closed);
}

static void start_waiting(struct hooks *hooks);

static void on_exit_of_hook(uv_process_t *process, int64_t status, int signal)
{
    struct hook_run *run = process->data;

    if (signal)
        complain(run, heap_printf("was ended by signal %d", signal));
    else if (status)
        complain(run, heap_printf("exited with status %" PRId64, status));
    retire(run);
    start_waiting(run->hooks);
}

static void on_deadline(uv_timer_t *deadline)
{
    struct hook_run *run = deadline->data;

    complain(run, heap_printf("has run for %d seconds, the limit", LIMIT_HOOK_SECONDS));
    uv_process_kill(&run->process, SIGKILL);
}

/* A file in memory, so that a hook that never reads its input holds nothing up. */
static int input_of(const char *verdict)
{
    int fd = memfd_create("onnxlint-verdict", MFD_CLOEXEC);

    if (fd < 0)
        return -errno;
    dprintf(fd, "%s\n", verdict);
    lseek(fd, 0, SEEK_SET);
    return fd;
}

/* An alert is not lost because the directory in which the hook was given has gone. */
static const char *working_directory(const struct hook_run *run)
{
    const char *program = run->words->child->valuestring;
    bool is_relative = program[0] != '/' && strchr(program, '/');

    return !run->directory || is_relative || access(run->directory, X_OK) == 0 ? run->directory
                                                                               : "/";
}

static int spawn(struct hook_run *run, int input)
{
    char **arguments = must(calloc((size_t)cJSON_GetArraySize(run->words) + 1, sizeof(char *)));
    size_t count = 0;
    const cJSON *word;
    /* Its output joins the log: standard output may be someone's stream of JSON. */
    uv_stdio_container_t streams[] = {{UV_INHERIT_FD, {.fd = input}},
                                      {UV_INHERIT_FD, {.fd = STDERR_FILENO}},
                                      {UV_INHERIT_FD, {.fd = STDERR_FILENO}}};

    cJSON_ArrayForEach (word, run->words)
        arguments[count++] = word->valuestring;

    const uv_process_options_t options = {.exit_cb = on_exit_of_hook,
                                          .file = arguments[0],
                                          .args = arguments,
                                          .cwd = working_directory(run),
                                          .stdio = streams,
                                          .stdio_count = ARRAY_LEN(streams)};
    int error = uv_spawn(run->hooks->loop, &run->process, &options);
    free(arguments);
    return error;
}

static void start(struct hooks *hooks, struct hook_run *run)
{
    int input = input_of(run->verdict);
    int error = input < 0 ? input : spawn(run, input);

    if (error)
        complain(run, heap_printf("could not be started: %s", uv_strerror(error)));
    if (input < 0) {
        free_run(run);
        return;
    }
    close(input);
    run->process.data = run->deadline.data = run;
    uv_timer_init(hooks->loop, &run->deadline);
    uv_timer_start(&run->deadline, on_deadline, LIMIT_HOOK_SECONDS * 1000, 0);
    TAILQ_INSERT_TAIL(&hooks->running, run, link);
    hooks->n_running++;
    if (error)
        retire(run);
}

static void start_waiting(struct hooks *hooks)
{
    struct hook_run *next = TAILQ_FIRST(&hooks->waiting);

    for (struct hook_run *run; (run = next) && hooks->n_running < LIMIT_RUNNING_HOOKS;) {
        next = TAILQ_NEXT(run, link);
        TAILQ_REMOVE(&hooks->waiting, run, link);
        hooks->n_waiting--;
        start(hooks, run);
    }
}

struct hooks *hooks_new(uv_loop_t *loop, void (*on_notice)(void *data, const char *text),
                        void *data)
{
    struct hooks *hooks = HEAP_NEW(struct hooks);

    *hooks = (struct hooks){.loop = loop, .on_notice = on_notice, .data = data};
    hooks->failures = must(cJSON_CreateObject());
    TAILQ_INIT(&hooks->waiting);
    TAILQ_INIT(&hooks->running);
    return hooks;
}

void hooks_close(struct hooks *hooks)
{
    for (struct hook_run *run = TAILQ_FIRST(&hooks->waiting), *next; run; run = next) {
        next = TAILQ_NEXT(run, link);
        free_run(run);
    }
    while (!TAILQ_EMPTY(&hooks->running))
        retire(TAILQ_FIRST(&hooks->running));
    cJSON_Delete(hooks->failures);
    free(hooks);
}

void hooks_run(struct hooks *hooks, const cJSON *hook, const char *path, const char *verdict)
{
    const char *directory = json_get_text(hook, "exec_directory");

    if (!json_get(hook, "exec") || !fails(verdict, json_get_text(hook, "fail_on")))
        return;

    struct hook_run *run = HEAP_NEW(struct hook_run);
    run->hooks = hooks;
    run->words = must(cJSON_Duplicate(json_get(hook, "exec"), true));
    json_add(run->words, NULL, cJSON_CreateString(path));
    run->directory = directory ? must(strdup(directory)) : NULL;
    run->verdict = must(strdup(verdict));
    if (hooks->n_waiting == LIMIT_WAITING_HOOKS) {
        complain(run, heap_printf("was not run, as %d are waiting", LIMIT_WAITING_HOOKS));
        free_run(run);
        return;
    }
    TAILQ_INSERT_TAIL(&hooks->waiting, run, link);
    hooks->n_waiting++;
    start_waiting(hooks);
}

size_t hooks_count(const struct hooks *hooks)
{
    return hooks->n_waiting + hooks->n_running;
}

void hooks_list_problems(const struct hooks *hooks, cJSON *list)
{
    const cJSON *failure;

    cJSON_ArrayForEach (failure, hooks->failures)
        json_add_members(json_add_object(list, NULL), failure);
}
