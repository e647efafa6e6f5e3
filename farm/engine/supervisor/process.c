#include "engine/supervisor/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/home.h"

static void close_all(int *fds, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fds[i] >= 0)
            close(fds[i]);
}

/* Out of the way of the numbers that the keeper's descriptors are moved to. */
static int lift(int fd)
{
    if (fd < 0 || fd >= CHANNEL_DESCRIPTORS)
        return fd;
    const int lifted = fcntl(fd, F_DUPFD_CLOEXEC, CHANNEL_DESCRIPTORS);
    close(fd);
    return lifted;
}

/* Fills `theirs` by the number that each descriptor will have in the keeper. */
static bool make_descriptors(struct process *process, int theirs[CHANNEL_DESCRIPTORS], int *output)
{
    const bool captured = process->attachment == DETACHED;
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0)
        return false;
    process->socket = pair[0];
    theirs[CHANNEL_SOCKET] = lift(pair[1]);
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair) != 0)
        return false;
    process->lifeline = pair[0];
    theirs[CHANNEL_LIFELINE] = lift(pair[1]);
    if (captured) {
        if (pipe2(pair, O_CLOEXEC) != 0)
            return false;
        *output = pair[0];
        fcntl(*output, F_SETFL, O_NONBLOCK);
        theirs[STDIN_FILENO] = lift(open("/dev/null", O_RDONLY | O_CLOEXEC));
        theirs[STDOUT_FILENO] = lift(pair[1]);
        theirs[STDERR_FILENO] = fcntl(theirs[STDOUT_FILENO], F_DUPFD_CLOEXEC, CHANNEL_DESCRIPTORS);
    }
    process->room = eventfd(0, EFD_CLOEXEC);
    theirs[CHANNEL_ROOM] = fcntl(process->room, F_DUPFD_CLOEXEC, CHANNEL_DESCRIPTORS);
    theirs[CHANNEL_MEMORY] = lift(memfd_create("rankfarm", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    for (int fd = captured ? 0 : CHANNEL_SOCKET; fd < CHANNEL_DESCRIPTORS; fd++)
        if (theirs[fd] < 0)
            return false;
    return true;
}

static bool map_channel(struct process *process, int fd)
{
    /* Sealed, because reading a mapping whose file a task has cut short would kill the rank. */
    if (ftruncate(fd, sizeof *process->channel) != 0 || fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK) != 0)
        return false;
    struct channel *channel =
        mmap(NULL, sizeof *channel, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    process->channel = channel == MAP_FAILED ? NULL : channel;
    return process->channel != NULL;
}

/* posix_spawn, because a true fork is unsafe beside memory that is registered for RDMA. The keeper
 * starts with all signals blocked, and in a session of its own, so that it outlasts whatever ends
 * the rank and can clean up. */
static bool spawn_keeper(struct process *process, const int theirs[CHANNEL_DESCRIPTORS],
                         struct path *keeper, struct path *program)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int fd = 0; fd < CHANNEL_DESCRIPTORS; fd++)
        if (theirs[fd] >= 0)
            posix_spawn_file_actions_adddup2(&actions, theirs[fd], fd);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    const int session = process->attachment == DETACHED ? POSIX_SPAWN_SETSID : 0;
    posix_spawnattr_setflags(&attributes,
                             (short)(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | session));
    char *const arguments[] = {keeper->text, program->text, NULL};
    const int cause =
        posix_spawn(&process->keeper, keeper->text, &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = cause;
    return cause == 0;
}

bool process_start(struct process *process, const struct supervisor_options *options, int *output,
                   struct error *error)
{
    *process = (struct process){
        .attachment = options->attachment, .socket = -1, .room = -1, .lifeline = -1};
    *output = -1;
    int theirs[CHANNEL_DESCRIPTORS] = {-1, -1, -1, -1, -1, -1, -1};
    struct path keeper = home_program("rankfarm-keeper");
    struct path guest = home_program(options->program ? options->program : "rankfarm-r");
    bool ok =
        make_descriptors(process, theirs, output) && map_channel(process, theirs[CHANNEL_MEMORY]);
    if (ok) {
        process->channel->threads = options->threads ? options->threads : 1;
        process->channel->attachment = options->attachment;
        process->channel->current = NO_TASK;
        ok = spawn_keeper(process, theirs, &keeper, &guest);
    }
    if (!ok) {
        error_system(error, "cannot start %s", keeper.text);
        process_release(process);
        close_all(output, 1);
    }
    close_all(theirs, CHANNEL_DESCRIPTORS);
    return ok;
}

bool process_hear(struct process *process, int *pipe)
{
    uint8_t bells[256];
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof *pipe)];
    struct msghdr message = {.msg_iov = &(struct iovec){bells, sizeof bells},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    const ssize_t rung = recvmsg(process->socket, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    process->socket_closed |= rung == 0 || (rung < 0 && errno != EAGAIN && errno != EINTR);
    const struct cmsghdr *rights = rung > 0 ? CMSG_FIRSTHDR(&message) : NULL;
    *pipe = -1;
    if (rights && rights->cmsg_type == SCM_RIGHTS) {
        memcpy(pipe, CMSG_DATA(rights), sizeof *pipe);
        fcntl(*pipe, F_SETFL, O_NONBLOCK);
    }
    return rung > 0;
}

void process_hang_up(struct process *process, double seconds)
{
    shutdown(process->socket, SHUT_WR);
    process_has_ended(process, seconds);
}

void process_interrupt(const struct process *process)
{
    if (process->news.pid > 0 && !process->news.ended)
        kill(process->news.pid, SIGINT);
}

void process_kill(const struct process *process)
{
    shutdown(process->lifeline, SHUT_WR);
    kill(process->keeper, SIGCONT); /* a stopped keeper could not obey */
}

void process_end(struct process *process)
{
    process_kill(process);
    process_has_ended(process, 10);
}

bool process_has_ended(struct process *process, double seconds)
{
    const double deadline = seconds > 0 ? clock_seconds() + seconds : 0;
    while (!process->keeper_ended) {
        const ssize_t size =
            recv(process->lifeline, &process->news, sizeof process->news, MSG_DONTWAIT);
        process->keeper_ended = size == 0;
        if (size >= 0)
            continue;
        if (deadline == 0 || clock_seconds() >= deadline)
            break;
        poll(&(struct pollfd){process->lifeline, POLLIN, 0}, 1, 100);
    }
    return process->keeper_ended;
}

void process_wake(const struct process *process)
{
    if (atomic_exchange(&process->channel->waiting, false))
        eventfd_write(process->room, 1);
}

static uint64_t status_bytes(const char *status, const char *field)
{
    const char *line = strstr(status, field);
    return line ? strtoull(line + strlen(field), NULL, 10) * 1024 : 0;
}

uint64_t process_resident_bytes(const struct process *process)
{
    char path[64];
    struct buffer status = {0};
    struct error error;
    snprintf(path, sizeof path, "/proc/%d/status", process->news.pid);
    file_read(path, &status, &error);
    const char *text = buffer_text(&status);
    const uint64_t bytes = status_bytes(text, "\nVmRSS:") - status_bytes(text, "\nRssShmem:");
    buffer_free(&status);
    return bytes;
}

int process_signal(const struct process *process)
{
    const int status = process->news.wait_status;
    if (!process->news.ended) /* the keeper was killed, and took the interpreter with it */
        return process->news.pid > 0 ? SIGKILL : 0;
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

void process_describe_end(const struct process *process, struct error *words)
{
    static const char *const names[NSIG] = {
        [SIGHUP] = "SIGHUP",   [SIGINT] = "SIGINT",   [SIGQUIT] = "SIGQUIT", [SIGILL] = "SIGILL",
        [SIGTRAP] = "SIGTRAP", [SIGABRT] = "SIGABRT", [SIGBUS] = "SIGBUS",   [SIGFPE] = "SIGFPE",
        [SIGKILL] = "SIGKILL", [SIGUSR1] = "SIGUSR1", [SIGSEGV] = "SIGSEGV", [SIGUSR2] = "SIGUSR2",
        [SIGPIPE] = "SIGPIPE", [SIGALRM] = "SIGALRM", [SIGTERM] = "SIGTERM", [SIGXCPU] = "SIGXCPU",
        [SIGXFSZ] = "SIGXFSZ", [SIGSYS] = "SIGSYS",
    };
    const int number = process_signal(process);
    const int status = process->news.wait_status;
    if (process->attachment == UNDER_GDB)
        error_set(words, "was ended along with gdb");
    else if (number == SIGKILL)
        error_set(words, "was killed by SIGKILL (as happens when memory runs out)");
    else if (number > 0)
        error_set(words, "was killed by %s (%s)", names[number] ? names[number] : "a signal",
                  strsignal(number));
    else
        error_set(words, "exited with status %d", WEXITSTATUS(status));
}

void process_release(struct process *process)
{
    if (process->keeper_ended)
        while (waitpid(process->keeper, NULL, 0) < 0 && errno == EINTR)
            continue;
    /* What a keeper that was itself killed has left undone. */
    if (!process->news.ended && process->news.pid > 0)
        kill(-process->news.pid, SIGKILL);
    if (process->news.scratch[0])
        file_remove_tree(process->news.scratch);
    if (process->channel)
        munmap(process->channel, sizeof *process->channel);
    close_all((int[]){process->socket, process->room, process->lifeline}, 3);
    *process = (struct process){0};
}
