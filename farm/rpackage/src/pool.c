#include "pool.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/launchers.h"
#include "rundir/files.h"

static void close_if_open(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

/* A fork may hold a copy of the socket, so closing alone would not do. */
static void hang_up(struct pool *pool)
{
    if (pool->socket >= 0 && pool->owner == getpid())
        shutdown(pool->socket, SHUT_RDWR);
    close_if_open(&pool->socket);
}

static void release(struct pool *pool)
{
    close_if_open(&pool->tasks);
    close_if_open(&pool->journal);
    close_if_open(&pool->output);
    pool->journal_read = pool->journal_freed = pool->output_read = 0;
    pool->freeing_seconds = 0;
    buffer_free(&pool->writer.header);
    buffer_free(&pool->writer.block);
    buffer_free(&pool->bytes);
    buffer_free(&pool->spare);
}

/* Making a file costs more than the rest of a small call's system calls, so those in use stay. */
static void empty(const struct pool *pool, int fd, const char *name)
{
    if (pool->workers > 0 && (fd < 0 || ftruncate(fd, 0) != 0))
        unlink(path_join(pool->scratch.text, name).text);
}

void pool_tidy(struct pool *pool)
{
    const bool large = pool->head.journal_size >= POOL_LARGE_JOURNAL;
    empty(pool, pool->tasks, FILE_TASKS);
    empty(pool, large ? -1 : pool->journal, FILE_JOURNAL);
    empty(pool, -1, FILE_OUTPUT);
    release(pool);
    if (large)
        pool_send(pool->socket, (struct pool_head){.kind = POOL_CANCEL}, (struct bytes){0});
}

/* Another package's SIGCHLD handler may have reaped it already. */
static bool reap(struct pool *pool, double seconds)
{
    const double deadline = clock_seconds() + seconds;
    while (pool->pid > 0) {
        if (waitpid(pool->pid, NULL, WNOHANG) != 0)
            pool->pid = 0;
        else if (clock_seconds() >= deadline)
            return false;
        else
            clock_sleep(0.001);
    }
    if (pool->workers > 0) /* it is still there if rank 0 was killed */
        file_remove_tree(pool->scratch.text);
    pool->workers = 0;
    return true;
}

static void finalise(SEXP handle)
{
    struct pool *pool = R_ExternalPtrAddr(handle);
    if (!pool)
        return;
    hang_up(pool);
    if (pool->owner == getpid())
        reap(pool, 2);
    release(pool);
    close_if_open(&pool->log);
    buffer_free(&pool->body);
    free(pool);
    R_ClearExternalPtr(handle);
}

static struct pool *owned_pool(SEXP handle)
{
    struct pool *pool = TYPEOF(handle) == EXTPTRSXP ? R_ExternalPtrAddr(handle) : NULL;
    return pool && pool->owner == getpid() ? pool : NULL;
}

struct pool *pool_of(SEXP handle)
{
    struct pool *pool = owned_pool(handle);
    if (!pool)
        refuse("the pool belongs to another R process; call farm_start() in this one");
    if (pool->socket < 0)
        refuse("the pool has ended; call farm_start() for a new one");
    return pool;
}

/* Or a pipe() that R has open would never see its end. */
static void close_inherited(posix_spawn_file_actions_t *actions)
{
    DIR *listing = opendir("/proc/self/fd");
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const int fd = (int)strtol(entry->d_name, NULL, 10);
        if (fd > STDERR_FILENO && fcntl(fd, F_GETFD) == 0)
            posix_spawn_file_actions_addclose(actions, fd);
    }
    closedir(listing);
}

/* In a session of its own, so that Ctrl-C reaches R alone. Returns an errno. */
static int spawn(struct pool *pool, int socket, char **arguments, char **environment)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, pool->log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, pool->log, STDERR_FILENO);
    close_inherited(&actions);
    sigset_t all;
    sigset_t none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    const int cause =
        posix_spawn(&pool->pid, arguments[0], &actions, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static char **environment_without_launcher(void)
{
    size_t count = 0;
    while (environ[count])
        count++;
    char **kept = (char **)S_alloc((long)count + 1, sizeof *kept);
    for (size_t i = 0, at = 0; i < count; i++)
        if (!launchers_set(environ[i]))
            kept[at++] = environ[i];
    return kept;
}

/* If R was `launched` as a launcher's only rank, the pool must not take itself for that rank. */
SEXP pool_start(SEXP command, SEXP launched)
{
    char **environment = Rf_asLogical(launched) ? environment_without_launcher() : environ;
    char **arguments = (char **)S_alloc(XLENGTH(command) + 1, sizeof *arguments);
    for (R_xlen_t i = 0; i < XLENGTH(command); i++)
        arguments[i] = (char *)Rf_translateChar(STRING_ELT(command, i));
    SEXP handle = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
    R_RegisterCFinalizerEx(handle, finalise, TRUE);
    struct pool *pool = malloc(sizeof *pool);
    if (!pool)
        refuse("out of memory");
    *pool = (struct pool){getpid(), .socket = -1, .tasks = -1, .journal = -1, .output = -1};
    R_SetExternalPtrAddr(handle, pool);

    int pair[2];
    if ((pool->log = memfd_create("rankfarm-log", MFD_CLOEXEC)) < 0 ||
        fcntl(pool->log, F_SETFL, O_APPEND) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0)
        Rf_errorcall(R_NilValue, "cannot start a pool: %s", strerror(errno));
    pool->socket = pair[0];
    const int cause = spawn(pool, pair[1], arguments, environment);
    close(pair[1]);
    if (cause != 0)
        Rf_errorcall(R_NilValue, "cannot run %s: %s", arguments[0], strerror(cause));
    UNPROTECT(1);
    return handle;
}

bool pool_hear(struct pool *pool, double seconds)
{
    if (pool->socket < 0 ||
        poll(&(struct pollfd){pool->socket, POLLIN, 0}, 1, (int)(seconds * 1000)) <= 0)
        return false;
    if (!pool_receive(pool->socket, &pool->head, &pool->body)) {
        hang_up(pool);
        pool->calling = false;
        return false;
    }
    if (pool->head.kind == POOL_END)
        pool->calling = false;
    return true;
}

/* The workers and the scratch folder, or NULL if the pool ended instead. */
SEXP pool_await_ready(SEXP handle)
{
    struct pool *pool = pool_of(handle);
    while (pool->workers == 0) {
        if (pool_hear(pool, 0.1)) {
            snprintf(pool->scratch.text, sizeof pool->scratch.text, "%s", buffer_text(&pool->body));
            pool->workers = pool->head.number;
        }
        if (pool->socket < 0)
            return R_NilValue;
        R_CheckUserInterrupt();
    }
    SEXP ready = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"workers", "scratch", ""}));
    SET_VECTOR_ELT(ready, 0, Rf_ScalarInteger((int)pool->workers));
    SET_VECTOR_ELT(ready, 1, Rf_mkString(pool->scratch.text));
    UNPROTECT(1);
    return ready;
}

SEXP pool_is_usable(SEXP handle)
{
    const struct pool *pool = owned_pool(handle);
    return Rf_ScalarLogical(pool && pool->socket >= 0 &&
                            poll(&(struct pollfd){pool->socket, POLLRDHUP, 0}, 1, 0) <= 0);
}

/* What the ranks and their launcher have printed since the last call of this. */
SEXP pool_complaints(SEXP handle)
{
    struct pool *pool = owned_pool(handle);
    uint8_t text[4096];
    const int64_t got = pool ? file_read_at(pool->log, text, sizeof text, pool->log_read) : 0;
    if (got <= 0)
        return Rf_mkString("");
    pool->log_read += (uint64_t)got;
    return Rf_ScalarString(string_of((struct bytes){text, (size_t)got}, CE_NATIVE));
}

/* Whether its process ended within `seconds`. */
SEXP pool_stop(SEXP handle, SEXP seconds)
{
    struct pool *pool = owned_pool(handle);
    if (!pool)
        return Rf_ScalarLogical(TRUE);
    hang_up(pool);
    release(pool);
    return Rf_ScalarLogical(reap(pool, Rf_asReal(seconds)));
}
