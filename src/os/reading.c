#include "os/reading.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* It must not wait, in case a FIFO has taken the file's place. */
static int open_to_read(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

int read_at(int fd, uint64_t offset, void *out, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t got = pread(fd, (char *)out + done, length - done, (off_t)(offset + done));

        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0)
            return got ? -errno : -ENODATA;
        done += (size_t)got;
    }
    return 0;
}

int read_path_at(const char *path, uint64_t offset, void *out, size_t length)
{
    int fd = open_to_read(path);

    if (fd < 0)
        return -errno;

    int error = read_at(fd, offset, out, length);
    close(fd);
    return error;
}

int read_start(const char *path, void *out, size_t *length)
{
    int fd = open_to_read(path);

    if (fd < 0)
        return -errno;

    ssize_t got = read(fd, out, *length);
    int error = got < 0 ? -errno : 0;
    close(fd);
    *length = (size_t)MAX(got, 0);
    return error;
}
