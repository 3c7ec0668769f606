#include "client/piped.h"

#include "service/heap.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct held_file *_Atomic files;

bool path_is_piped(const char *path)
{
    struct stat status;

    return same_text(path, "-") || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
}

static const char *read_to_end(int fd, char **bytes, size_t *size)
{
    for (size_t capacity = 0;;) {
        if (*size > INT32_MAX)
            return "more than 2 GiB came through the pipe, which no model holds";
        if (*size == capacity) {
            char *larger = realloc(*bytes, capacity = MAX(2 * capacity, 1 << 16));

            if (!larger)
                return "out of memory";
            *bytes = larger;
        }

        ssize_t got = read(fd, *bytes + *size, capacity - *size);
        if (got <= 0 && (!got || errno != EINTR))
            return got ? strerror(errno) : NULL;
        *size += (size_t)MAX(got, 0);
    }
}

static const char *hold(int fd, const char *path)
{
    char *bytes = NULL;
    size_t size = 0;
    const char *failure = read_to_end(fd, &bytes, &size);

    if (failure) {
        free(bytes);
        return failure;
    }

    struct held_file *file = HEAP_NEW(struct held_file);
    *file = (struct held_file){must(strdup(path)), bytes, size, files};
    while (!atomic_compare_exchange_weak(&files, &file->next, file))
        continue;
    return NULL;
}

static const char *read_input(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

    if (isatty(STDIN_FILENO))
        return "standard input is a terminal; pipe or redirect a model into it";
    pthread_mutex_lock(&lock);

    const char *failure = held_file_at(files, "-") ? NULL : hold(STDIN_FILENO, "-");
    pthread_mutex_unlock(&lock);
    return failure;
}

const char *piped_read(const char *path)
{
    if (same_text(path, "-"))
        return read_input();
    if (held_file_at(files, path))
        return NULL;

    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return strerror(errno);

    const char *failure = hold(fd, path);
    close(fd);
    return failure;
}

void piped_lend(onnxlint *lint)
{
    onnxlint_reset(lint);
    for (const struct held_file *file = files; file; file = file->next)
        if (onnxlint_add_buffer(lint, file->path, file->bytes, file->size))
            must(NULL);
}
