#include "service/address.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *socket_standard_path(char path[PATH_MAX])
{
    const char *runtime = getenv("XDG_RUNTIME_DIR");

    if (runtime && runtime[0] == '/')
        snprintf(path, PATH_MAX, "%s/onnxlint/sock", runtime);
    else
        snprintf(path, PATH_MAX, "/tmp/onnxlint-%u/sock", geteuid());
    return path;
}

const char *socket_default_path(char path[PATH_MAX])
{
    const char *chosen = getenv("ONNXLINT_SOCKET");

    return chosen && *chosen ? chosen : socket_standard_path(path);
}

bool socket_address(const char *path, struct sockaddr_un *address)
{
    size_t length = strlen(path);

    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    if (length > LONGEST_SOCKET_PATH)
        return false;
    memcpy(address->sun_path, path, length + 1);
    return true;
}

int socket_connect(const char *path)
{
    struct sockaddr_un address;

    /* An empty path would name an abstract socket, which anyone may bind. */
    if (!*path)
        return -ENOENT;
    if (!socket_address(path, &address))
        return -ENAMETOOLONG;

    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -errno;
    if (connect(fd, (struct sockaddr *)&address, sizeof address) == 0)
        return fd;

    int error = errno;
    close(fd);
    return -error;
}

struct ucred socket_peer(int fd)
{
    struct ucred peer = {.uid = (uid_t)-1};

    getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return peer;
}
