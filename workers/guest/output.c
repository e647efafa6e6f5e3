#include "guest/output.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "guest/ring.h"

static int unread_output(void)
{
    int size = 0;
    return ioctl(STDERR_FILENO, FIONREAD, &size) == 0 ? size : 0;
}

void output_settle(struct guest *guest)
{
    struct channel *channel = guest->channel;
    if (!guest->captured ||
        (!guest->printed && unread_output() == 0 && channel->output_read == guest->output_seen))
        return;
    guest->printed = false;
    if (write(STDERR_FILENO, "", 1) != 1) /* a NUL ends a last line that had no newline */
        return;
    /* Counted, since a task's child process may go on printing. In this order, bytes that the
     * supervisor takes meanwhile count twice at worst, and are never missed. */
    const uint64_t unread = (uint64_t)unread_output();
    const uint64_t enough = unread + channel->output_read;
    for (;;) {
        channel->waiting = true;
        if (unread_output() == 0 || channel->output_read >= enough)
            break;
        ring_await_supervisor(guest);
    }
    guest->output_seen = channel->output_read;
}

/* A number that changes when a child is started or reaped. The shell of `system("job &")` is
 * reaped, while the job lives on. */
static uint64_t children_fingerprint(void)
{
    struct rusage reaped;
    getrusage(RUSAGE_CHILDREN, &reaped);
    uint64_t fingerprint = (uint64_t)(reaped.ru_minflt + reaped.ru_utime.tv_usec);
    siginfo_t unused;
    if (waitid(P_ALL, 0, &unused, WEXITED | WNOHANG | WNOWAIT) == 0) {
        struct buffer living = {0};
        struct error error;
        file_read("/proc/thread-self/children", &living, &error);
        fingerprint += hash_short(buffer_bytes(&living), 0);
        buffer_free(&living);
    }
    return fingerprint;
}

static bool send_descriptor(int fd)
{
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof fd)] = {0};
    const struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                                   .msg_iovlen = 1,
                                   .msg_control = control,
                                   .msg_controllen = sizeof control};
    struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    *rights = (struct cmsghdr){CMSG_LEN(sizeof fd), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), &fd, sizeof fd);
    return sendmsg(CHANNEL_SOCKET, &message, MSG_NOSIGNAL) == 1;
}

void output_leave_children(struct guest *guest)
{
    struct channel *channel = guest->channel;
    const uint64_t before = guest->children;
    int ends[2];
    if (!guest->captured || (guest->children = children_fingerprint()) == before ||
        channel->pipes_full || pipe2(ends, O_CLOEXEC) != 0)
        return;
    channel->pipe_offered = true;
    if (send_descriptor(ends[0])) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        for (channel->waiting = true; channel->pipe_offered; channel->waiting = true)
            ring_await_supervisor(guest);
    }
    close(ends[0]);
    close(ends[1]);
    guest->output_seen = channel->output_read;
}
