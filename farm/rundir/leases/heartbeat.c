#include "rundir/leases/heartbeat.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/container.h"
#include "base/file.h"
#include "rundir/blocks.h"
#include "rundir/chore.h"

/* The file is a line of host, process, token and beat, and then the body as a block. */
enum { LONGEST_LINE = 400, BODY_BLOCK = 10 };

static const double missed_beats = 3; /* seconds */

struct heartbeat {
    struct chore chore;
    struct path path;
    struct pulse own;
    int fd; /* holds the lock */
    _Atomic double confirmed;
    _Atomic bool lost;
    pthread_mutex_t writing; /* guards the beat and `content` */
    struct buffer content;
    pthread_mutex_t setting; /* guards `body`, and is never held for long */
    struct buffer body;
};

static void name_this_host(char host[256])
{
    host[255] = '\0';
    if (gethostname(host, 255) != 0 || !*host)
        snprintf(host, 256, "unknown");
}

/* Returns the line's size, or 0 if there is none. */
static size_t read_line(int fd, struct pulse *pulse)
{
    char line[LONGEST_LINE + 1] = "";
    const char *end =
        file_read_at(fd, (uint8_t *)line, LONGEST_LINE, 0) > 0 ? strchr(line, '\n') : NULL;
    if (end && sscanf(line, "%255s %ld %llx %llu", pulse->host, &pulse->process, &pulse->token,
                      &pulse->beat) == 4)
        return (size_t)(end - line) + 1;
    *pulse = (struct pulse){0};
    return 0;
}

static enum holder ask_lock(int fd, const char *host)
{
    char here[256];
    name_this_host(here);
    if (strcmp(host, here) != 0)
        return HOLDER_UNKNOWN;
    if (flock(fd, LOCK_SH | LOCK_NB) == 0)
        return HOLDER_DEAD;
    return errno == EWOULDBLOCK ? HOLDER_ALIVE : HOLDER_UNKNOWN;
}

/* Opens the file anew, because only that makes NFS look at the server. */
bool pulse_read(const char *path, struct buffer *storage, struct pulse *pulse)
{
    *pulse = (struct pulse){.changed = time(NULL)};
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno != ENOENT && errno != ESTALE;
    struct stat status;
    struct block block;
    const size_t size = read_line(fd, pulse);
    const bool known = fstat(fd, &status) == 0;
    pulse->changed = known ? status.st_mtime : time(NULL);
    if (size > 0) {
        pulse->holder = ask_lock(fd, pulse->host);
        pulse->bare = known && (size_t)status.st_size == size;
        if (block_read(fd, size, storage, &block) == BLOCK_WHOLE)
            pulse->body = block.body;
    }
    close(fd);
    return true;
}

static bool write_content(struct heartbeat *heartbeat, int fd)
{
    struct pulse *own = &heartbeat->own;
    struct buffer *content = &heartbeat->content;
    content->size = 0;
    buffer_printf(content, "%s %ld %016llx %020llu\n", own->host, own->process, own->token,
                  ++own->beat);
    pthread_mutex_lock(&heartbeat->setting);
    block_put_head(content, BODY_BLOCK, buffer_bytes(&heartbeat->body), (struct bytes){0});
    buffer_add_bytes(content, buffer_bytes(&heartbeat->body));
    pthread_mutex_unlock(&heartbeat->setting);
    return file_write_all(fd, buffer_bytes(content));
}

/* A beat that fails is only silence to the others. */
void heartbeat_beat(struct heartbeat *heartbeat)
{
    pthread_mutex_lock(&heartbeat->writing);
    const double now = clock_seconds();
    struct pulse found;
    const int fd = open(heartbeat->path.text, O_RDWR | O_CLOEXEC);
    if (fd < 0 ? errno == ENOENT || errno == ESTALE
               : read_line(fd, &found) > 0 && found.token != heartbeat->own.token)
        heartbeat->lost = true;
    if (fd >= 0 && !heartbeat->lost)
        write_content(heartbeat, fd);
    if (fd >= 0)
        close(fd);
    heartbeat->confirmed = now;
    pthread_mutex_unlock(&heartbeat->writing);
}

static void beat(struct chore *chore)
{
    heartbeat_beat(CONTAINER_OF(chore, struct heartbeat, chore));
}

void heartbeat_set(struct heartbeat *heartbeat, struct bytes body)
{
    pthread_mutex_lock(&heartbeat->setting);
    heartbeat->body.size = 0;
    buffer_add_bytes(&heartbeat->body, body);
    pthread_mutex_unlock(&heartbeat->setting);
}

/* The lock comes before the content, so a file with content and no lock is a dead process's. NFS
 * sends the content on its way when any descriptor of the file is closed. */
static bool create(struct heartbeat *heartbeat)
{
    heartbeat->fd = open(heartbeat->path.text, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (heartbeat->fd < 0)
        return false;
    flock(heartbeat->fd, LOCK_EX | LOCK_NB);
    return write_content(heartbeat, heartbeat->fd) &&
           close(fcntl(heartbeat->fd, F_DUPFD_CLOEXEC, 0)) == 0;
}

struct heartbeat *heartbeat_start(const char *path, uint64_t token, struct bytes body,
                                  struct error *error)
{
    struct heartbeat *heartbeat = malloc(sizeof *heartbeat);
    if (!heartbeat)
        return error_memory(error), NULL;
    *heartbeat = (struct heartbeat){.own = {.process = getpid(), .token = token},
                                    .confirmed = clock_seconds(),
                                    .writing = PTHREAD_MUTEX_INITIALIZER,
                                    .setting = PTHREAD_MUTEX_INITIALIZER};
    snprintf(heartbeat->path.text, sizeof heartbeat->path.text, "%s", path);
    name_this_host(heartbeat->own.host);
    heartbeat_set(heartbeat, body);
    const bool created = create(heartbeat);
    const int cause = errno;
    if (created ? chore_start(&heartbeat->chore, beat, error)
                : error_system(error, "cannot write %s", path))
        return heartbeat;
    heartbeat_end(heartbeat, heartbeat->fd >= 0);
    errno = cause;
    return NULL;
}

bool heartbeat_is_lost(struct heartbeat *heartbeat)
{
    if (clock_seconds() - heartbeat->confirmed > missed_beats)
        heartbeat_beat(heartbeat);
    return heartbeat->lost;
}

void heartbeat_end(struct heartbeat *heartbeat, bool remove)
{
    if (!heartbeat)
        return;
    chore_stop(&heartbeat->chore);
    if (remove && !heartbeat_is_lost(heartbeat))
        unlink(heartbeat->path.text);
    if (heartbeat->fd >= 0)
        close(heartbeat->fd);
    buffer_free(&heartbeat->content);
    buffer_free(&heartbeat->body);
    free(heartbeat);
}
