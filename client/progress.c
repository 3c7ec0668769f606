#include "client/progress.h"

#include "base/machine.h"

#include <stdio.h>
#include <unistd.h>

void progress_draw(void *data, uint64_t done, uint64_t total)
{
    enum { WIDTH = 30, FIRST_MS = 1000, EVERY_MS = 100 };
    struct progress *progress = data;
    int64_t now = now_ms();

    if (!progress->next_ms)
        progress->next_ms = now + FIRST_MS;
    if (now < progress->next_ms || !total)
        return;
    progress->next_ms = now + EVERY_MS;
    if (!isatty(STDERR_FILENO))
        return;

    double share = (double)done / (double)total;
    fprintf(stderr, "\rReading weights [%-*.*s] %3.0f%% of %.1f GB", WIDTH, (int)(share * WIDTH),
            "==============================", 100 * share, (double)total / 1e9);
    progress->is_shown = true;
}

void progress_clear(struct progress *progress)
{
    if (progress->is_shown)
        fputs("\r\x1b[K", stderr);
    *progress = (struct progress){0};
}
