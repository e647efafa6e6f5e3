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
#include "base/file.h"
#include "base/launchers.h"
#include "launch/surroundings.h"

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
    buffer_free(&pool->body);
    buffer_free(&pool->outbox);
    buffer_free(&pool->bytes);
}

void pool_tidy(struct pool *pool)
{
    buffer_clear(&pool->body);
    buffer_clear(&pool->outbox);
    buffer_clear(&pool->bytes);
    pool->outbox.failed = pool->bytes.failed = false;
    pool->whole = 0;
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

/* If R is a launcher's only rank, the pool must not take itself for that rank. */
static char **environment_of_pool(bool interactive)
{
    struct allocation allocation = surroundings_allocation(1, interactive);
    allocation_free(&allocation);
    const int copies = allocation.launch.size;
    if (copies > 1)
        Rf_errorcall(R_NilValue,
                     "this R is one of %d copies that mpirun or srun started, and each would start "
                     "a farm of its own. Run plain Rscript, without the launcher, and pass workers "
                     "= %d; in a scheduler's job, leave out workers to use the job's ranks",
                     copies, copies);
    return allocation.launch.variable || allocation.lone_task ? environment_without_launcher()
                                                              : environ;
}

SEXP pool_start(SEXP command, SEXP interactive)
{
    char **environment = environment_of_pool(Rf_asLogical(interactive));
    char **arguments = (char **)S_alloc(XLENGTH(command) + 1, sizeof *arguments);
    for (R_xlen_t i = 0; i < XLENGTH(command); i++)
        arguments[i] = (char *)Rf_translateChar(STRING_ELT(command, i));
    SEXP handle = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
    R_RegisterCFinalizerEx(handle, finalise, TRUE);
    struct pool *pool = malloc(sizeof *pool);
    if (!pool)
        refuse("out of memory");
    *pool = (struct pool){getpid(), .socket = -1};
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

SEXP pool_default_workers(SEXP threads, SEXP interactive)
{
    struct allocation allocation =
        surroundings_allocation((unsigned)Rf_asInteger(threads), Rf_asLogical(interactive));
    const unsigned ranks = allocation.ranks;
    allocation_free(&allocation);
    return Rf_ScalarInteger((int)ranks);
}

struct buffer *pool_say(struct pool *pool, enum pool_kind kind, uint32_t number)
{
    pool->outbox.size = pool->whole;
    pool->outbox.failed = false;
    pool_begin(&pool->outbox, kind, number);
    return &pool->outbox;
}

void pool_said(struct pool *pool)
{
    if (pool->outbox.failed)
        refuse("not enough memory for the tasks");
    pool_end(&pool->outbox, pool->whole);
    pool->whole = pool->outbox.size;
}

void pool_flush(struct pool *pool)
{
    struct pool_head first;
    memcpy(&first, pool->outbox.data, sizeof first);
    pool->calling |= first.kind == POOL_CALL;
    pool_send(pool->socket, (struct bytes){pool->outbox.data, pool->whole});
    buffer_clear(&pool->outbox);
    pool->whole = 0;
}

void pool_tell(struct pool *pool, enum pool_kind kind)
{
    pool_say(pool, kind, 0);
    pool_said(pool);
    pool_flush(pool);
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

/* The number of workers, or NULL if the pool ended instead. It is 0 if the pool is so slow to start
 * that the caller should show what it has said so far. */
SEXP pool_await_ready(SEXP handle)
{
    struct pool *pool = pool_of(handle);
    for (int steps = 0; pool->workers == 0 && steps < 110; steps++) {
        if (pool_hear(pool, 0.1))
            pool->workers = pool->head.number;
        if (pool->socket < 0)
            return R_NilValue;
        R_CheckUserInterrupt();
    }
    return Rf_ScalarInteger((int)pool->workers);
}

SEXP pool_is_own(SEXP handle)
{
    return Rf_ScalarLogical(owned_pool(handle) != NULL);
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
