#include "service/probe.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/vfs.h>
#include <time.h>

enum { NS_PER_SECOND = 1000000000 };

static bool is_remote_type(const struct statfs *system)
{
    static const uint32_t types[] = {
        0x6969,     /* NFS */
        0x517b,     /* SMB */
        0xfe534d42, /* SMB 2 */
        0xff534d42, /* CIFS */
        0x65735546, /* FUSE: sshfs, buckets, GlusterFS, virtiofs */
        0x01021997, /* 9P: Windows drives under WSL */
        0x00c36400, /* Ceph */
        0x0bd00bd0, /* Lustre */
        0x47504653, /* GPFS */
        0x19830326, /* BeeGFS */
        0xaad7aaea, /* PanFS */
        0x18031977, /* WekaFS */
        0x20030528, /* OrangeFS */
        0x5346414f, /* OpenAFS */
        0x6b414653, /* kAFS */
        0x73757245, /* Coda */
        0x01161970, /* GFS2 */
        0x7461636f, /* OCFS2 */
        0x786f4256, /* VirtualBox shared folders */
    };

    for (size_t i = 0; i < ARRAY_LEN(types); i++)
        if ((uint32_t)system->f_type == types[i])
            return true;
    return false;
}

bool path_is_remote(const char *path)
{
    struct statfs system;

    return statfs(path, &system) == 0 && is_remote_type(&system);
}

bool fd_is_remote(int fd)
{
    struct statfs system;

    return fstatfs(fd, &system) == 0 && is_remote_type(&system);
}

/*
 * The kernel refuses a read lease exactly when the file has a writer. Should one arrive in the
 * instant for which we hold the lease, we are sent a signal: SIGURG, which does nothing.
 */
enum writers fd_writers(int fd)
{
    fcntl(fd, F_SETSIG, SIGURG);
    if (fcntl(fd, F_SETLEASE, F_RDLCK) != 0)
        return errno == EAGAIN ? WRITERS_SOME : WRITERS_UNKNOWN;
    fcntl(fd, F_SETLEASE, F_UNLCK);
    return WRITERS_NONE;
}

int64_t wall_clock_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

/* File times advance in ticks: of 10 ms at most, or of up to 2 s where they have no fraction. */
bool stamp_is_racy(struct stamp stamp, int64_t moment_ns)
{
    int64_t tick = stamp.changed_ns % NS_PER_SECOND ? 25000000 : 2100000000;

    return stamp.changed_ns > moment_ns - tick;
}
