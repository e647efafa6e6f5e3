#include "launch/foreground_socket.h"

#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static const char *const variables[] = {
    [FOREGROUND_MASTER] = "RANKFARM_SUPERVISOR", [FOREGROUND_OTHERS] = "RANKFARM_SUPERVISOR_LEASH"};
static const int standard[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};

static int attached = -1;

struct parcel {
    char byte;
    struct iovec part;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof standard)];
    struct msghdr message;
};

static struct cmsghdr *wrap(struct parcel *parcel)
{
    *parcel = (struct parcel){.part = {&parcel->byte, 1}};
    parcel->message = (struct msghdr){.msg_iov = &parcel->part,
                                      .msg_iovlen = 1,
                                      .msg_control = parcel->control,
                                      .msg_controllen = sizeof parcel->control};
    return CMSG_FIRSTHDR(&parcel->message);
}

static pid_t trusted_peer(int fd)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid()
               ? peer.pid
               : 0;
}

int foreground_listen(enum foreground_kind kind)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t size = sizeof address;
    const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    /* Given no name, the kernel picks a free abstract one. */
    if (fd >= 0 && bind(fd, (struct sockaddr *)&address, sizeof address.sun_family) == 0 &&
        getsockname(fd, (struct sockaddr *)&address, &size) == 0 && listen(fd, SOMAXCONN) == 0 &&
        setenv(variables[kind], address.sun_path + 1, 1) == 0)
        return fd;
    if (fd >= 0)
        close(fd);
    return -1;
}

int foreground_accept(int listener, pid_t *peer)
{
    struct parcel parcel;
    struct cmsghdr *rights = wrap(&parcel);
    *rights = (struct cmsghdr){CMSG_LEN(sizeof standard), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), standard, sizeof standard);
    const int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (fd >= 0 && (*peer = trusted_peer(fd)) > 0 && sendmsg(fd, &parcel.message, MSG_NOSIGNAL) > 0)
        return fd;
    if (fd >= 0)
        close(fd);
    return -1;
}

/* -1 if there is no foreground process of this user on this host. */
static int reach_foreground(enum foreground_kind kind, int flags)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *name = getenv(variables[kind]);
    if (!name || strlen(name) + 1 >= sizeof address.sun_path)
        return -1;
    memcpy(address.sun_path + 1, name, strlen(name) + 1);
    const socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(name));
    const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0);
    if (fd < 0 || (connect(fd, (struct sockaddr *)&address, size) == 0 && trusted_peer(fd) > 0))
        return fd;
    close(fd);
    return -1;
}

/* The foreground process sends nothing more, so the only event left is the closing of its end. */
static void die_with(int fd)
{
    fcntl(fd, F_SETOWN, getpid());
    fcntl(fd, F_SETSIG, SIGKILL);
    fcntl(fd, F_SETFL, O_ASYNC);
}

void foreground_leash(void)
{
    const int fd = reach_foreground(FOREGROUND_OTHERS, SOCK_NONBLOCK);
    if (fd >= 0)
        die_with(fd);
}

bool foreground_attach(void)
{
    struct parcel parcel;
    const struct cmsghdr *rights = wrap(&parcel);
    int received[3];
    const int fd = reach_foreground(FOREGROUND_MASTER, 0);
    if (fd < 0)
        return false;
    if (recvmsg(fd, &parcel.message, MSG_CMSG_CLOEXEC) <= 0 ||
        rights->cmsg_len != CMSG_LEN(sizeof received)) {
        close(fd);
        return false;
    }
    memcpy(received, CMSG_DATA(rights), sizeof received);
    for (size_t i = 0; i < 3; i++) {
        /* The launcher takes the closing of its pipes for the rank's end, so a copy stays open. */
        fcntl(standard[i], F_DUPFD_CLOEXEC, 3);
        dup2(received[i], standard[i]);
        close(received[i]);
    }
    die_with(fd);
    attached = fd;
    return true;
}

void foreground_tell(int byte)
{
    send(attached, &(unsigned char){(unsigned char)byte}, 1, MSG_NOSIGNAL);
}
