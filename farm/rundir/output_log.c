#include "rundir/output_log.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "rundir/files.h"
#include "rundir/job_files.h"

enum { FLUSH_SIZE = 256 << 10, LONGEST_TAG = 200 };

void output_log_open(struct output_log *log, const struct rundir *run)
{
    *log = (struct output_log){.run = run, .fd = -1};
}

static bool make_tag(struct output_log *log, uint64_t task, int rank, struct error *error)
{
    struct ledger *ledger = log->run->ledger;
    struct buffer *tag = &log->tag;
    struct row row;
    tag->size = 0;
    if (task >= ledger->tasks) {
        buffer_printf(tag, "[rank %d] ", rank);
        return true;
    }
    if (!tasklist_row(ledger->list, task / ledger->reps, &row, error))
        return false;
    buffer_add_byte(tag, '[');
    tasklist_label(ledger->list, task / ledger->reps, &row, tag);
    while (tag->size > LONGEST_TAG)
        while ((tag->data[--tag->size] & 0xc0) == 0x80) /* whole characters */
            continue;
    for (size_t i = 0; i < tag->size; i++)
        tag->data[i] = tag->data[i] < ' ' ? ' ' : tag->data[i];
    if (ledger->reps > 1)
        buffer_printf(tag, " rep %" PRIu64, task % ledger->reps + 1);
    buffer_add_text(tag, "] ");
    return true;
}

bool output_log_add(struct output_log *log, uint64_t task, int rank, struct bytes lines,
                    struct error *error)
{
    if (!make_tag(log, task, rank, error))
        return false;
    for (struct cursor rest = cursor_on(lines); rest.left > 0;) {
        const uint8_t *end = memchr(rest.at, '\n', rest.left);
        buffer_add_bytes(&log->pending, buffer_bytes(&log->tag));
        buffer_add_bytes(&log->pending,
                         cursor_take(&rest, end ? (size_t)(end - rest.at) + 1 : rest.left));
        if (log->pending.size >= FLUSH_SIZE && !output_log_flush(log, error))
            return false;
    }
    return true;
}

static struct path path_of(const struct output_log *log)
{
    const struct job_stamp *stamp = &log->run->ledger->stamp;
    return stamp->joined ? job_file(log->run->folder, stamp->job, JOB_LOG)
                         : path_join(log->run->folder, FILE_OUTPUT);
}

bool output_log_flush(struct output_log *log, struct error *error)
{
    if (log->pending.size == 0)
        return true;
    const struct path path = path_of(log);
    if (log->fd < 0)
        log->fd = open(path.text, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    const bool ok = log->fd >= 0 && file_write_all(log->fd, buffer_bytes(&log->pending));
    log->pending.size = 0;
    return ok || error_system(error, "cannot write %s", path.text);
}

bool output_log_settle(struct output_log *log, struct error *error)
{
    if (!output_log_flush(log, error))
        return false;
    const int fd = log->fd;
    log->fd = -1;
    return fd < 0 || close(fd) == 0 || error_system(error, "cannot write %s", path_of(log).text);
}

void output_log_close(struct output_log *log)
{
    if (log->fd >= 0)
        close(log->fd);
    buffer_free(&log->pending);
    buffer_free(&log->tag);
}

static bool copy(int from, int to)
{
    uint8_t chunk[64 << 10];
    int64_t got;
    for (uint64_t at = 0; (got = file_read_at(from, chunk, sizeof chunk, at)) > 0;
         at += (uint64_t)got)
        if (!file_write_all(to, (struct bytes){chunk, (size_t)got}))
            return false;
    return got == 0;
}

static bool move_lines(const char *folder, const char *path, struct error *error)
{
    const struct path log = path_join(folder, FILE_OUTPUT);
    const int from = open(path, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return error_system(error, "cannot read %s", path);
    const int to = open(log.text, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    const bool copied = to >= 0 && copy(from, to);
    const bool ok =
        (to >= 0 && close(to) == 0 && copied) || error_system(error, "cannot write %s", log.text);
    close(from);
    if (ok)
        unlink(path);
    return ok;
}

/* Of several jobs, only one can rename a log. */
static bool merge(const char *folder, const char *ending, struct error *error)
{
    struct buffer names = {0};
    bool ok = job_files_list(folder, &names, error);
    for (const char *name = NULL; ok && (name = file_next_name(&names, name));) {
        const uint64_t job = job_of_file(name, ending);
        const struct path merging = job_file(folder, job, JOB_MERGING);
        if (job && rename(job_file(folder, job, ending).text, merging.text) == 0)
            ok = move_lines(folder, merging.text, error);
    }
    buffer_free(&names);
    return ok;
}

bool output_log_merge(const char *folder, struct error *error)
{
    return merge(folder, JOB_LOG, error);
}

bool output_log_recover(const char *folder, struct error *error)
{
    return merge(folder, JOB_MERGING, error) && merge(folder, JOB_LOG, error);
}
