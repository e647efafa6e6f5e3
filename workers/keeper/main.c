/* rankfarm-keeper PROGRAM stands between a rank and its interpreter. It starts the interpreter
 * clean of MPI's variables and descriptors. When the interpreter ends, or the rank lets go of the
 * lifeline or dies, it ends every process below it and removes their temporary folder. */

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "keeper/environment.h"
#include "wire/channel.h"

/* A descriptor of MPI's that stayed open would keep the launcher alive. */
static void close_strangers(void)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const int fd = (int)strtol(entry->d_name, NULL, 10);
        if (fd >= CHANNEL_DESCRIPTORS && fd != dirfd(folder))
            close(fd);
    }
    closedir(folder);
}

static void send_news(const struct keeper_news *news)
{
    send(CHANNEL_LIFELINE, news, sizeof *news, MSG_NOSIGNAL);
}

static bool make_scratch(struct keeper_news *news)
{
    const char *parent = path_temporary();
    char path[sizeof news->scratch];
    /* R refuses a temporary folder with a space in its name. */
    snprintf(path, sizeof path, "%s/rankfarm-XXXXXX", strchr(parent, ' ') ? "/tmp" : parent);
    if (!mkdtemp(path)) {
        fprintf(stderr, "cannot make a temporary folder in %s: %s\n", parent, strerror(errno));
        return false;
    }
    memcpy(news->scratch, path, sizeof path);
    setenv("TMPDIR", path, 1);
    return true;
}

static _Noreturn void become_guest(enum attachment attachment, const char *program, pid_t keeper)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != keeper)
        _exit(1);
    close(CHANNEL_LIFELINE);
    if (attachment == DETACHED) {
        setpgid(0, 0);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* no core files in the working folder */
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (attachment == UNDER_GDB)
        execlp("gdb", "gdb", "-q", "-ex", "run", "--args", program, NULL);
    else
        execl(program, program, NULL);
    fprintf(stderr, "cannot run %s: %s\n", attachment == UNDER_GDB ? "gdb" : program,
            strerror(errno));
    _exit(127);
}

/* False once no child is left. */
static bool reap(struct keeper_news *news)
{
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        if (pid == news->pid) {
            news->wait_status = status;
            news->ended = true;
        }
    }
    return pid == 0;
}

static void watch(struct keeper_news *news)
{
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    struct pollfd fds[] = {{CHANNEL_LIFELINE, POLLIN, 0}, {signalfd(-1, &child, 0), POLLIN, 0}};
    struct signalfd_siginfo signal;
    while (reap(news) && !news->ended && !fds[0].revents)
        if (poll(fds, 2, -1) > 0 && fds[1].revents && read(fds[1].fd, &signal, sizeof signal) < 0)
            return;
}

/* As the subreaper, the keeper inherits each orphan, even one that left the process group. */
static void end_descendants(struct keeper_news *news, enum attachment attachment)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%d/children", getpid());
    if (!news->ended)
        kill(news->pid, SIGKILL);
    if (attachment == DETACHED)
        kill(-news->pid, SIGKILL);
    for (const double deadline = clock_seconds() + 5; reap(news) && clock_seconds() < deadline;
         clock_sleep(0.001)) {
        struct buffer children = {0};
        struct error error;
        file_read(path, &children, &error);
        char *end;
        long pid;
        for (const char *at = buffer_text(&children); (pid = strtol(at, &end, 10)) > 0; at = end)
            kill((pid_t)pid, SIGKILL);
        buffer_free(&children);
    }
}

/* The keeper does not map the channel: it reads its settings before any task can write there. */
static bool read_setting(uint8_t *into, size_t size, size_t offset)
{
    return file_read_at(CHANNEL_MEMORY, into, size, offset) == (int64_t)size;
}

int main(int argc, char **argv)
{
    uint32_t threads;
    enum attachment attachment;
    if (argc != 2 ||
        !read_setting((uint8_t *)&threads, sizeof threads, offsetof(struct channel, threads)) ||
        !read_setting((uint8_t *)&attachment, sizeof attachment,
                      offsetof(struct channel, attachment))) {
        fputs("This program is for rankfarm's own use.\n", stderr);
        return 2;
    }
    close_strangers();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGCONT); /* it must clean up even if the job was suspended */
    environment_prepare(threads);
    struct keeper_news news = {0};
    if (!make_scratch(&news))
        return 1;

    const pid_t keeper = getpid();
    const pid_t guest = fork();
    if (guest == 0)
        become_guest(attachment, argv[1], keeper);
    close(CHANNEL_SOCKET);
    if (guest < 0) {
        perror("cannot start a process");
    } else {
        news.pid = guest;
        send_news(&news);
        watch(&news);
        end_descendants(&news, attachment);
    }
    file_remove_tree(news.scratch);
    news.scratch[0] = '\0';
    send_news(&news);
    return 0;
}
