#include "process.h"

#include "service/heap.h"

#include <err.h>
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
