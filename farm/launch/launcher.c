#include "launch/launcher.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/home.h"
#include "base/log.h"
#include "base/units.h"
#include "config.h"
#include "launch/foreground_socket.h"
#include "launch/mpiexec.h"
#include "launch/suspend.h"

/* A shell's <(...) names a descriptor of this process, which no launcher passes on. */
static const char *reachable(const char *argument)
{
    static const char folder[] = "/dev/fd/";
    char *path;
    if (strncmp(argument, folder, sizeof folder - 1) != 0 ||
        asprintf(&path, "/proc/%d/fd/%s", getppid(), argument + sizeof folder - 1) < 0)
        return argument;
    return path;
}

static _Noreturn void become_launcher(const struct allocation *allocation, unsigned ranks,
                                      const char *transport, const char *const *arguments,
                                      const sigset_t *mask)
{
    size_t count = 0;
    while (arguments[count])
        count++;
    const char **line = calloc(MPIEXEC_MOST_WORDS + count + 2, sizeof *line);
    const char **at = line ? mpiexec_prepare(line, allocation, ranks, transport) : NULL;
    if (!at) {
        perror("rankfarm: cannot prepare for " BUILD_MPIEXEC);
        _exit(127);
    }
    const struct path self = home_self();
    *at++ = self.text;
    for (size_t i = 0; i < count; i++)
        *at++ = reachable(arguments[i]);

    setpgid(0, 0); /* out of Ctrl-C's reach */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signal(SIGTTOU, SIG_IGN);
    sigprocmask(SIG_SETMASK, mask, NULL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    execv(line[0], (char *const *)line);
    perror("rankfarm: cannot run " BUILD_MPIEXEC);
    _exit(127);
}

struct foreground {
    pid_t launcher;
    pid_t master;
    int socket;
    int status; /* rank 0's, or -1 */
    bool begun;
    int signal;
    double signalled;
    double deadline; /* for the launcher to end; 0 for none */
    double waited;   /* for rank 0 to appear */
    double reminder_due;
};

static void remind(struct foreground *foreground, double seconds)
{
    foreground->waited += seconds;
    if (foreground->master || foreground->waited < foreground->reminder_due)
        return;
    log_note("waited %s for " BUILD_MPIEXEC " to start the ranks; it may be unable to reach a host",
             units_duration(foreground->reminder_due).text);
    foreground->reminder_due *= 3;
}

static void pass_signal(struct foreground *foreground, int number)
{
    const double now = clock_seconds();
    if (number == SIGTSTP) {
        suspend_ranks();
    } else if (foreground->signal == 0) {
        foreground->signal = number;
        foreground->signalled = now;
        if (foreground->socket >= 0)
            kill(foreground->master, number);
    } else if (number == SIGINT && now > foreground->signalled + 1) { /* the user insists */
        if (foreground->socket >= 0)
            kill(foreground->master, SIGKILL);
        foreground->deadline = now;
    }
}

static void hear_master(struct foreground *foreground)
{
    unsigned char byte;
    if (read(foreground->socket, &byte, 1) != 1) {
        close(foreground->socket);
        foreground->socket = -1;
        foreground->deadline = clock_seconds() + 3;
    } else if (byte == FOREGROUND_BEGUN) {
        foreground->begun = true;
    } else {
        foreground->status = byte;
    }
}

/* Returns the launcher's wait status. */
static int watch(struct foreground *foreground, int listener, int signals)
{
    int status = 0;
    bool ended = false;
    for (int urgency = 0;;) {
        ended = ended || waitpid(foreground->launcher, &status, WNOHANG) != 0;
        struct pollfd fds[] = {{signals, POLLIN, 0},
                               {foreground->master ? -1 : listener, POLLIN, 0},
                               {foreground->socket, POLLIN, 0}};
        const int events = poll(fds, 3, ended ? 0 : 500);
        if (events <= 0 && ended)
            return status;
        remind(foreground, events == 0 ? 0.5 : 0);
        struct signalfd_siginfo signal;
        if (fds[0].revents && read(signals, &signal, sizeof signal) > 0 &&
            signal.ssi_signo != SIGCHLD)
            pass_signal(foreground, (int)signal.ssi_signo);
        if (fds[1].revents &&
            (foreground->socket = foreground_accept(listener, &foreground->master)) >= 0 &&
            foreground->signal)
            kill(foreground->master, foreground->signal);
        if (fds[2].revents)
            hear_master(foreground);

        const double now = clock_seconds();
        if (ended)
            continue;
        if (foreground->deadline > 0 && now >= foreground->deadline) {
            kill(foreground->launcher, urgency++ ? SIGKILL : SIGTERM);
            foreground->deadline = now + 3;
        } else if (!foreground->master && foreground->signal && now > foreground->signalled + 3) {
            kill(foreground->launcher, SIGUSR1); /* rank 0 is on another host */
            foreground->signal = 0;
        }
    }
}

int launcher_run(const struct allocation *allocation, unsigned ranks, const char *transport,
                 const char *const *arguments, bool *begun, struct error *error)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGHUP, SIGTSTP, SIGCHLD};
    sigset_t caught;
    sigset_t before;
    sigemptyset(&caught);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        sigaction(numbers[i], NULL, &action);
        if (numbers[i] != SIGHUP || action.sa_handler != SIG_IGN) /* nohup stays in force */
            sigaddset(&caught, numbers[i]);
    }
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &caught, &before);
    const int signals = signalfd(-1, &caught, SFD_CLOEXEC);
    const int listener = foreground_listen(FOREGROUND_MASTER);
    /* A rank 0 on another host never appears here. */
    struct foreground foreground = {
        .socket = -1, .status = -1, .reminder_due = allocation->local ? 20 : INFINITY};
    *begun = false;
    if (signals < 0 || listener < 0 || foreground_listen(FOREGROUND_OTHERS) < 0 ||
        (foreground.launcher = fork()) < 0)
        return error_system(error, "cannot start " BUILD_MPIEXEC), -1;
    if (foreground.launcher == 0)
        become_launcher(allocation, ranks, transport, arguments, &before);

    const int status = watch(&foreground, listener, signals);
    *begun = foreground.begun;
    if (foreground.status >= 0)
        return foreground.status;
    if (!foreground.master && WIFEXITED(status) && !allocation->local)
        return WEXITSTATUS(status);
    error_set(error, foreground.begun ? "a rank or the launcher was killed"
                                      : BUILD_MPIEXEC
                         " could not start the ranks; see rankfarm doctor");
    return -1;
}
