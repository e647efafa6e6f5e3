#include "launch/suspend.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/thread.h"

/* As numbers with blanks between them. */
static void list_children(pid_t process, struct buffer *children)
{
    char path[64];
    struct buffer threads = {0};
    struct error ignored;
    snprintf(path, sizeof path, "/proc/%d/task", process);
    file_list(path, &threads, &ignored);
    for (const char *name = NULL; (name = file_next_name(&threads, name));) {
        snprintf(path, sizeof path, "/proc/%d/task/%s/children", process, name);
        file_read(path, children, &ignored);
    }
    buffer_free(&threads);
}

static bool runs_this_program(pid_t process)
{
    char path[32];
    struct stat own, other;
    snprintf(path, sizeof path, "/proc/%d/exe", process);
    return stat("/proc/self/exe", &own) == 0 && stat(path, &other) == 0 &&
           own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

/* Parents come first, so that none starts a child that would be missed. */
static void signal_below(pid_t process, bool in_rank, int number)
{
    struct buffer children = {0};
    list_children(process, &children);
    char *end;
    pid_t child;
    for (const char *at = buffer_text(&children); (child = (pid_t)strtol(at, &end, 10)) > 0;
         at = end) {
        const bool ours = in_rank || runs_this_program(child);
        if (ours)
            kill(child, number);
        signal_below(child, ours, number);
    }
    buffer_free(&children);
}

static void suspend(bool is_rank)
{
    signal_below(getpid(), is_rank, SIGSTOP);
    raise(SIGSTOP);
    signal_below(getpid(), is_rank, SIGCONT);
}

void suspend_ranks(void)
{
    suspend(false);
}

static sigset_t only_ctrl_z(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGTSTP);
    return set;
}

static void await_signal(struct thread *thread)
{
    (void)thread;
    const sigset_t set = only_ctrl_z();
    for (int number; sigwait(&set, &number) == 0;)
        suspend(true);
}

/* The thread lasts as long as the process. */
void suspend_on_signal(void)
{
    static struct thread thread;
    const sigset_t set = only_ctrl_z();
    sigset_t before;
    struct error ignored;
    pthread_sigmask(SIG_BLOCK, &set, &before);
    if (!thread_start(&thread, await_signal, &ignored))
        pthread_sigmask(SIG_SETMASK, &before, NULL);
}
