#include "process.h"

#include "daemon/heap.h"

#include <err.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

double process_cpu_seconds(pid_t pid)
{
    struct timespec used = {0};
    clockid_t clock;

    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        errx(1, "cannot read the clock of process %d", pid);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

double process_megabytes(pid_t pid, const char *label)
{
    char *path = heap_printf("/proc/%d/status", pid), line[256] = "";
    FILE *file = fopen(path, "re");

    while (!starts_with(line, label))
        if (!file || !fgets(line, sizeof line, file))
            errx(1, "%s has no %s", path, label);
    fclose(file);
    free(path);
    return strtod(line + strlen(label), NULL) * 1024 / 1e6;
}

const char *scratch_enter(void)
{
    static char directory[PATH_MAX];
    const char *temporary = getenv("TMPDIR");
    char *pattern = heap_printf("%s/onnxlint-bench-XXXXXX", temporary ? temporary : "/tmp");

    if (!mkdtemp(pattern) || !realpath(pattern, directory) || chdir(directory) != 0)
        err(1, "%s", pattern);
    free(pattern);
    return directory;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

void remove_tree(const char *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
