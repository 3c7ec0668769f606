#include "daemon/listener.h"

#include "service/heap.h"
#include "service/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_PASSED_FD = 3 };

static long number_in(const char *variable)
{
    const char *text = getenv(variable);

    return text ? strtol(text, NULL, 10) : 0;
}

static int socket_option(int fd, int name)
{
    int value = 0;

    getsockopt(fd, SOL_SOCKET, name, &value, &(socklen_t){sizeof value});
    return value;
}

static char *adopt(struct listener *listener)
{
    struct sockaddr_un address = {0};
    int fd = FIRST_PASSED_FD;

    if (number_in("LISTEN_FDS") != 1 || socket_option(fd, SO_DOMAIN) != AF_UNIX ||
        socket_option(fd, SO_TYPE) != SOCK_STREAM || !socket_option(fd, SO_ACCEPTCONN))
        return heap_printf("systemd must pass one listening Unix stream socket");
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    snprintf(listener->path, sizeof listener->path, "%.*s", LONGEST_SOCKET_PATH, address.sun_path);
    listener->fd = fd;
    return NULL;
}

/* In /tmp, another user could have made the directory first. */
static char *privacy_fault(const char *path)
{
    char *directory = must(strndup(path, (size_t)(strrchr(path, '/') - path)));
    struct stat status;
    char *fault = NULL;

    if (lstat(directory, &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
        (status.st_mode & 077))
        fault = heap_printf("%s must be a directory of your own, with mode 0700", directory);
    free(directory);
    return fault;
}

static char *take_lock(struct listener *listener)
{
    char *name = heap_printf("%s.lock", listener->path);
    char *fault = NULL;

    listener->lock = open(name, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
    if (listener->lock < 0)
        fault = heap_printf("cannot create %s: %s", name, strerror(errno));
    else if (flock(listener->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        fault = heap_printf("another daemon is already listening on %s", listener->path);
    free(name);
    return fault;
}

/* The lock alone does not prove a socket stale: systemd, for one, listens without it. */
static char *remove_stale(const char *path)
{
    struct stat status;

    if (lstat(path, &status) != 0)
        return NULL;
    if (!S_ISSOCK(status.st_mode))
        return heap_printf("%s exists and is not a socket", path);

    int fd = socket_connect(path);
    if (fd >= 0)
        close(fd);
    if (fd != -ECONNREFUSED)
        return heap_printf("another program is already listening on %s", path);
    unlink(path);
    return NULL;
}

static char *bind_socket(struct listener *listener, const struct sockaddr_un *address)
{
    mode_t mask = umask(0177);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool is_bound = fd >= 0 && bind(fd, (const struct sockaddr *)address, sizeof *address) == 0 &&
                    listen(fd, SOMAXCONN) == 0;
    int error = errno;

    umask(mask);
    listener->fd = fd;
    return is_bound ? NULL
                    : heap_printf("cannot listen on %s: %s", listener->path, strerror(error));
}

static char *claim(struct listener *listener, const char *path)
{
    char standard[PATH_MAX];
    struct sockaddr_un address;

    if (!*path)
        return heap_printf("the socket's path is empty");
    if (!socket_address(path, &address))
        return heap_printf("the socket's path is %zu bytes long; the limit is %d: %s", strlen(path),
                           LONGEST_SOCKET_PATH, path);
    snprintf(listener->path, sizeof listener->path, "%s", path);

    int error = make_parents(path);
    if (error)
        return heap_printf("cannot make the directory of %s: %s", path, strerror(-error));

    char *fault = same_text(path, socket_standard_path(standard)) ? privacy_fault(path) : NULL;
    fault = fault ? fault : take_lock(listener);
    fault = fault ? fault : remove_stale(path);
    if (fault)
        return fault;

    char *marker = heap_printf("%s" SOCKET_IDLE_SUFFIX, path);
    unlink(marker);
    free(marker);
    return bind_socket(listener, &address);
}

char *listener_open(struct listener *listener, const char *path)
{
    char usual[PATH_MAX];

    listener->fd = listener->lock = -1;
    if (number_in("LISTEN_PID") == getpid())
        return adopt(listener);
    return claim(listener, path ? path : socket_default_path(usual));
}

void listener_release(struct listener *listener)
{
    if (listener->lock < 0)
        return;
    unlink(listener->path);
    close(listener->lock);
    listener->lock = -1;
}

void notify_manager(const char *state)
{
    const char *path = getenv("NOTIFY_SOCKET");
    struct sockaddr_un address;

    if (!path || !socket_address(path, &address))
        return;
    if (path[0] == '@')
        address.sun_path[0] = '\0';

    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return;
    sendto(fd, state, strlen(state), MSG_NOSIGNAL | MSG_DONTWAIT, (struct sockaddr *)&address,
           (socklen_t)(offsetof(struct sockaddr_un, sun_path) + strlen(path)));
    close(fd);
}
