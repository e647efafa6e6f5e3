/* A library to preload. As NFS does at a full quota, it accepts what is written to a journal, and
 * then fails the call that QUOTA_FAILS names: fdatasync or close. */

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool fails(const char *call, int fd)
{
    const char *chosen = getenv("QUOTA_FAILS");
    if (!chosen || strcmp(chosen, call) != 0 || (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY)
        return false;
    char link[64];
    char path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    return readlink(link, path, sizeof path - 1) > 0 && strstr(path, "/out/journal");
}

static int call_system(const char *call, long number, int fd)
{
    const bool failing = fails(call, fd);
    const int result = (int)syscall(number, fd);
    if (failing)
        errno = EDQUOT;
    return failing ? -1 : result;
}

int fdatasync(int fildes)
{
    return call_system("fdatasync", SYS_fdatasync, fildes);
}

int close(int fd)
{
    return call_system("close", SYS_close, fd);
}
