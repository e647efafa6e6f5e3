#include "base/segment.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdalign.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SEALS = F_SEAL_SEAL | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE };

struct segment_name {
    char text[160];
};

/* Containers that count as hosts of their own may see each other's processes, but must not rely
 * on each other's memory. */
static struct segment_name name_of(const char *id)
{
    char host[65] = {0};
    struct segment_name name;
    gethostname(host, sizeof host - 1);
    snprintf(name.text, sizeof name.text, "rankfarm-data-%s-%s", id, host);
    return name;
}

int segment_create(const char *id, uint64_t size)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur)
        return errno = EFBIG, -1; /* or writing it would raise SIGXFSZ */
    return memfd_create(name_of(id).text, MFD_CLOEXEC | MFD_ALLOW_SEALING);
}

bool segment_seal(int fd)
{
    return fcntl(fd, F_ADD_SEALS, SEALS) == 0;
}

static bool leads_to(int folder, const char *link, const char *target)
{
    char text[256] = {0};
    return readlinkat(folder, link, text, sizeof text - 1) > 0 && strcmp(text, target) == 0;
}

/* The other process may have reused the number meanwhile, so the name is checked again. */
static int open_if_sealed(int folder, const char *link, const char *target)
{
    const int fd = openat(folder, link, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return -1;
    char own[64];
    snprintf(own, sizeof own, "/proc/self/fd/%d", fd);
    if (leads_to(AT_FDCWD, own, target) && (fcntl(fd, F_GET_SEALS) & SEALS) == SEALS)
        return fd;
    close(fd);
    return -1;
}

static int find_in_process(const char *pid, const char *target)
{
    char path[300];
    struct stat owner;
    snprintf(path, sizeof path, "/proc/%s/fd", pid);
    DIR *links = stat(path, &owner) == 0 && owner.st_uid == geteuid() ? opendir(path) : NULL;
    if (!links)
        return -1;
    int fd = -1;
    for (const struct dirent *link; fd < 0 && (link = readdir(links));)
        if (leads_to(dirfd(links), link->d_name, target))
            fd = open_if_sealed(dirfd(links), link->d_name, target);
    closedir(links);
    return fd;
}

int segment_find(const char *id)
{
    char target[256];
    snprintf(target, sizeof target, "/memfd:%s (deleted)", name_of(id).text);
    int fd = find_in_process("self", target);
    DIR *processes = fd < 0 ? opendir("/proc") : NULL;
    if (!processes)
        return fd;
    for (const struct dirent *entry; fd < 0 && (entry = readdir(processes));)
        if (entry->d_name[0] >= '1' && entry->d_name[0] <= '9')
            fd = find_in_process(entry->d_name, target);
    closedir(processes);
    return fd;
}

struct envelope {
    uint8_t byte;
    struct iovec part;
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static struct msghdr message_in(struct envelope *envelope)
{
    envelope->part = (struct iovec){&envelope->byte, 1};
    return (struct msghdr){.msg_iov = &envelope->part,
                           .msg_iovlen = 1,
                           .msg_control = envelope->control,
                           .msg_controllen = sizeof envelope->control};
}

bool segment_send(int socket, int fd)
{
    struct envelope envelope = {0};
    const struct msghdr message = message_in(&envelope);
    struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    *rights = (struct cmsghdr){CMSG_LEN(sizeof fd), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), &fd, sizeof fd);
    return TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL)) == 1;
}

int segment_receive(int socket)
{
    struct envelope envelope = {0};
    struct msghdr message = message_in(&envelope);
    int fd = -1;
    if (TEMP_FAILURE_RETRY(recvmsg(socket, &message, MSG_CMSG_CLOEXEC)) != 1)
        return -1;
    const struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    if (rights && rights->cmsg_type == SCM_RIGHTS && rights->cmsg_len == CMSG_LEN(sizeof fd))
        memcpy(&fd, CMSG_DATA(rights), sizeof fd);
    return fd;
}
