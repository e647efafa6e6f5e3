#include "rundir/claim.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "rundir/files.h"

/* The file holds one line: host, process, token and the number of the beat. */
struct mark {
    char host[256];
    long pid;
    unsigned long long token;
    unsigned long long beat;
    time_t changed;
};

/* A thread that does one chore a second. */
struct chore {
    struct claim *claim;
    void (*work)(struct claim *);
    pthread_t thread;
    bool started;
};

struct claim {
    struct path path;
    int fd; /* holds the lock */
    struct mark mine;
    _Atomic double confirmed;
    atomic_bool lost;
    struct chore heartbeat;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    bool ending;
};

/* Opens the file anew, because only that makes NFS look at the server. */
static bool read_mark(const char *path, struct mark *mark)
{
    *mark = (struct mark){0};
    FILE *file = fopen(path, "re");
    struct stat status;
    if (!file)
        return false;
    const bool whole =
        fscanf(file, "%255s %ld %llx %llu", mark->host, &mark->pid, &mark->token, &mark->beat) == 4;
    if (fstat(fileno(file), &status) == 0)
        mark->changed = status.st_mtime;
    fclose(file);
    return whole;
}

static bool write_mark(struct claim *claim)
{
    char line[400];
    const struct mark *mine = &claim->mine;
    const int size = snprintf(line, sizeof line, "%s %ld %016llx %020llu\n", mine->host, mine->pid,
                              mine->token, claim->mine.beat++);
    const int fd = open(claim->path.text, O_WRONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    const bool written = pwrite(fd, line, (size_t)size, 0) == size && ftruncate(fd, size) == 0;
    return close(fd) == 0 && written;
}

static void name_this_host(char host[256])
{
    if (gethostname(host, 255) != 0 || !*host)
        snprintf(host, 256, "unknown");
}

static bool confirm(struct claim *claim)
{
    struct mark mark;
    if (read_mark(claim->path.text, &mark) ? mark.token != claim->mine.token
                                           : access(claim->path.text, F_OK) != 0 && errno == ENOENT)
        claim->lost = true;
    claim->confirmed = clock_seconds();
    return !claim->lost;
}

static void beat(struct claim *claim)
{
    if (confirm(claim))
        write_mark(claim);
}

static void *repeat(void *argument)
{
    const struct chore *chore = argument;
    struct claim *claim = chore->claim;
    pthread_mutex_lock(&claim->mutex);
    while (!claim->ending) {
        const struct timespec until = clock_span(clock_seconds() + 1);
        if (pthread_cond_timedwait(&claim->wake, &claim->mutex, &until) != ETIMEDOUT)
            continue;
        pthread_mutex_unlock(&claim->mutex);
        chore->work(claim);
        pthread_mutex_lock(&claim->mutex);
    }
    pthread_mutex_unlock(&claim->mutex);
    return NULL;
}

static bool start_chore(struct claim *claim, struct chore *chore, void (*work)(struct claim *))
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    *chore = (struct chore){.claim = claim, .work = work};
    errno = pthread_create(&chore->thread, NULL, repeat, chore);
    chore->started = errno == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return chore->started;
}

enum lock { LOCK_TAKEN, LOCK_BUSY, LOCK_USELESS, LOCK_FAILED };

/* A run that was just killed may hold the lock for a moment more. */
static enum lock lock_file(struct claim *claim)
{
    for (const double deadline = clock_seconds() + 2;; clock_sleep(0.02)) {
        struct stat opened;
        struct stat named;
        if (claim->fd >= 0)
            close(claim->fd);
        if ((claim->fd = open(claim->path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666)) < 0)
            return LOCK_FAILED;
        if (flock(claim->fd, LOCK_EX | LOCK_NB) != 0) {
            if (errno != EWOULDBLOCK)
                return LOCK_USELESS;
        } else if (fstat(claim->fd, &opened) == 0 && stat(claim->path.text, &named) == 0 &&
                   opened.st_ino == named.st_ino) {
            return LOCK_TAKEN;
        }
        if (clock_seconds() > deadline)
            return LOCK_BUSY;
    }
}

/* Watches another host's claim by our own clock, since the two clocks may differ. */
static bool goes_stale(const struct claim *claim, const struct mark *first,
                       void (*waiting)(const struct notice *why))
{
    if (clock_calendar() - (double)first->changed > 3600)
        return true;
    struct notice why = {0};
    error_set(&why.words, "%s was left by a run on %s; waiting up to %d s to see that it is dead",
              claim->path.text, first->host, CLAIM_STALE_SECONDS);
    waiting(&why);
    for (const double deadline = clock_seconds() + CLAIM_STALE_SECONDS; clock_seconds() < deadline;
         clock_sleep(0.25)) {
        struct mark mark;
        if (!read_mark(claim->path.text, &mark))
            return true;
        if (mark.token != first->token || mark.beat != first->beat)
            return false;
    }
    return true;
}

static bool contend(struct claim *claim, const char *folder,
                    void (*waiting)(const struct notice *why), struct error *error)
{
    const enum lock lock = lock_file(claim);
    if (lock == LOCK_FAILED)
        return error_system(error, "cannot write in %s", folder);
    struct mark other;
    const bool marked = read_mark(claim->path.text, &other);
    const bool by_heartbeat =
        marked && (lock == LOCK_USELESS || strcmp(other.host, claim->mine.host) != 0);
    if (by_heartbeat ? !goes_stale(claim, &other, waiting) : lock == LOCK_BUSY)
        return error_set(error,
                         "%s is in use by another run (process %ld on %s); wait for it to "
                         "end, or use another -o",
                         folder, other.pid, other.host);
    if ((by_heartbeat && lock_file(claim) == LOCK_FAILED) || !write_mark(claim))
        return error_system(error, "cannot write in %s", folder);
    if (by_heartbeat)
        clock_sleep(1); /* of two that waited together, the later writer wins */
    return confirm(claim) || claim_held(claim, error);
}

static void free_claim(struct claim *claim)
{
    if (claim->fd >= 0)
        close(claim->fd);
    pthread_cond_destroy(&claim->wake);
    free(claim);
}

struct claim *claim_take(const char *folder, void (*waiting)(const struct notice *why),
                         struct error *error)
{
    struct claim *claim = calloc(1, sizeof *claim);
    if (!claim)
        return error_memory(error), NULL;
    claim->fd = -1;
    claim->path = path_join(folder, FILE_CLAIM);
    claim->mine.pid = getpid();
    name_this_host(claim->mine.host);
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&claim->wake, &monotonic);
    pthread_mutex_init(&claim->mutex, NULL);

    if (getrandom(&claim->mine.token, sizeof claim->mine.token, 0) < 0)
        error_system(error, "cannot draw a random number");
    else if (contend(claim, folder, waiting, error) &&
             (start_chore(claim, &claim->heartbeat, beat) ||
              error_system(error, "cannot start a thread")))
        return claim;
    free_claim(claim);
    return NULL;
}

bool claim_held(struct claim *claim, struct error *error)
{
    if (clock_seconds() - claim->confirmed > CLAIM_STALE_SECONDS / 4.0)
        confirm(claim);
    return !claim->lost || error_set(error,
                                     "%s was removed or taken over by another run, so "
                                     "this one stops",
                                     claim->path.text);
}

void claim_release(struct claim *claim)
{
    if (!claim)
        return;
    pthread_mutex_lock(&claim->mutex);
    claim->ending = true;
    pthread_cond_broadcast(&claim->wake);
    pthread_mutex_unlock(&claim->mutex);
    pthread_join(claim->heartbeat.thread, NULL);
    if (confirm(claim))
        unlink(claim->path.text);
    free_claim(claim);
}

bool claim_is_live(const char *folder)
{
    const struct path path = path_join(folder, FILE_CLAIM);
    struct mark mark;
    char host[256] = {0};
    if (!read_mark(path.text, &mark))
        return false;
    name_this_host(host);
    bool live = clock_calendar() - (double)mark.changed < CLAIM_STALE_SECONDS;
    const int fd = open(path.text, O_RDONLY | O_CLOEXEC);
    if (fd >= 0 && strcmp(host, mark.host) == 0) {
        const bool unlocked = flock(fd, LOCK_SH | LOCK_NB) == 0;
        if (unlocked || errno == EWOULDBLOCK)
            live = !unlocked;
    }
    if (fd >= 0)
        close(fd);
    return live;
}
