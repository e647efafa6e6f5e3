#include "engine/supervisor/capture.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/units.h"

/* For one task. A line counts for more than its text, since the log puts a tag before it. */
enum { MOST_LOGGED = 1 << 20, LINE_COST = 16, PIPE_SIZE = 64 << 10 };

/* Old pipes are read only this often, so that a process that floods one costs little. */
static const double old_pipe_interval = 0.05;

static void end_line(struct buffer *lines)
{
    if (lines->size > 0 && lines->data[lines->size - 1] != '\n')
        buffer_add_byte(lines, '\n');
}

static void remember(struct capture *capture, struct bytes lines)
{
    const size_t most = sizeof capture->last - 1;
    const size_t size = lines.size < most ? lines.size : most;
    const size_t length = strlen(capture->last);
    const size_t kept = length < most - size ? length : most - size;
    memmove(capture->last, capture->last + length - kept, kept);
    memcpy(capture->last + kept, lines.data + lines.size - size, size);
    capture->last[kept + size] = '\0';
}

static void report_whole_lines(struct capture *capture, struct task_output *output,
                               struct outbox *outbox)
{
    struct buffer *lines = &output->lines;
    const uint8_t *end = lines->size > 0 ? memrchr(lines->data, '\n', lines->size) : NULL;
    if (!end)
        return;
    const struct bytes whole = {lines->data, (size_t)(end - lines->data) + 1};
    outbox_add_numbered(outbox, RECORD_OUTPUT, output->task, whole);
    remember(capture, whole);
    buffer_drop(lines, whole.size);
}

static void add_text(struct task_output *output, struct bytes text)
{
    for (struct cursor rest = cursor_on(text); rest.left > 0 && output->size <= MOST_LOGGED;) {
        const uint8_t *end = memchr(rest.at, '\n', rest.left);
        const size_t size = end ? (size_t)(end - rest.at) + 1 : rest.left;
        const size_t room = MOST_LOGGED - output->size;
        buffer_add(&output->lines, cursor_take(&rest, size).data, size < room ? size : room);
        output->size += size + (end ? LINE_COST : 0);
        if (output->size > MOST_LOGGED) {
            end_line(&output->lines);
            buffer_printf(&output->lines,
                          "(output cut here, at about %s; the rest is not logged)\n",
                          units_size(MOST_LOGGED).text);
        }
    }
}

/* Reads `most` bytes, up to PIPE_SIZE, and returns what read() did. A NUL ends a line. */
static ssize_t read_pipe(struct capture *capture, struct task_output *output, size_t most,
                         struct outbox *outbox)
{
    uint8_t text[PIPE_SIZE];
    const ssize_t size = read(output->pipe, text, most);
    const uint8_t *end = text + (size > 0 ? size : 0);
    for (const uint8_t *at = text, *nul; at < end; at = nul ? nul + 1 : end) {
        nul = memchr(at, '\0', (size_t)(end - at));
        add_text(output, (struct bytes){at, (size_t)((nul ? nul : end) - at)});
        if (nul)
            end_line(&output->lines);
    }
    report_whole_lines(capture, output, outbox);
    return size;
}

static void report_rest(struct capture *capture, struct task_output *output, struct outbox *outbox)
{
    end_line(&output->lines);
    report_whole_lines(capture, output, outbox);
}

static void close_output(struct capture *capture, struct task_output *output, struct outbox *outbox)
{
    report_rest(capture, output, outbox);
    buffer_free(&output->lines);
    if (output->pipe >= 0)
        close(output->pipe);
}

static void read_old_pipes(struct capture *capture, struct outbox *outbox, bool closing)
{
    for (size_t i = capture->old_count; i-- > 0;) {
        if (read_pipe(capture, &capture->old[i], PIPE_SIZE, outbox) != 0 && !closing)
            continue;
        close_output(capture, &capture->old[i], outbox);
        capture->old[i] = capture->old[--capture->old_count];
    }
    capture->old_due = clock_seconds() + old_pipe_interval;
}

void capture_open(struct capture *capture, int pipe)
{
    *capture = (struct capture){.present = {pipe, NO_TASK}};
}

void capture_change_pipe(struct capture *capture, struct channel *channel, int pipe)
{
    struct task_output *present = &capture->present;
    const uint64_t task = channel->current;
    if (present->task != task)
        *present = (struct task_output){present->pipe, task, 0, present->lines};
    if (capture->old_count == MOST_OLD_PIPES) { /* the guest was told not to */
        close(capture->old[--capture->old_count].pipe);
        buffer_free(&capture->old[capture->old_count].lines);
    }
    capture->old[capture->old_count++] = *present;
    *present = (struct task_output){.pipe = pipe, .task = task};
    capture->old_due = 0; /* most have no writer left */
}

bool capture_read(struct capture *capture, struct channel *channel, struct outbox *outbox)
{
    if (capture->old_count > 0 && clock_seconds() >= capture->old_due) {
        read_old_pipes(capture, outbox, false);
        channel->pipes_full = capture->old_count >= MOST_OLD_PIPES - 1;
    }

    /* 1. Bytes are in the pipe. 2. The guest does not move to another task while they are.
     * 3. So the task that it shows now is theirs, and must be looked at before they are read.
     * 4. They are counted before that too, or the guest could take their count for later bytes'. */
    struct task_output *present = &capture->present;
    int waiting = 0;
    if (present->pipe < 0 || ioctl(present->pipe, FIONREAD, &waiting) != 0 || waiting <= 0)
        return false;
    const uint64_t task = channel->current;
    if (task != present->task) {
        report_rest(capture, present, outbox);
        present->task = task;
        present->size = 0;
    }
    const size_t size = waiting < PIPE_SIZE ? (size_t)waiting : PIPE_SIZE;
    channel->output_read += size;
    return read_pipe(capture, present, size, outbox) > 0;
}

void capture_close(struct capture *capture, struct channel *channel, struct outbox *outbox)
{
    read_old_pipes(capture, outbox, true);
    for (int reads = 0; reads < 64 && capture_read(capture, channel, outbox); reads++)
        continue;
    close_output(capture, &capture->present, outbox);
}
