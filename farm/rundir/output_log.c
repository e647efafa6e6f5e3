#include "rundir/output_log.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "rundir/files.h"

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

bool output_log_flush(struct output_log *log, struct error *error)
{
    if (log->pending.size == 0)
        return true;
    const struct path path = path_join(log->run->folder, FILE_OUTPUT);
    if (log->fd < 0)
        log->fd = open(path.text, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    const bool ok = log->fd >= 0 && file_write_all(log->fd, buffer_bytes(&log->pending));
    log->pending.size = 0;
    return ok || error_system(error, "cannot write %s", path.text);
}

void output_log_close(struct output_log *log)
{
    if (log->fd >= 0)
        close(log->fd);
    buffer_free(&log->pending);
    buffer_free(&log->tag);
}
