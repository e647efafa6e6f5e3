#include "engine/supervisor/capture.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/units.h"

/* For one task. A line counts for more than its text, since the log puts a tag before it. */
enum { MOST_LOGGED = 1 << 20, LINE_COST = 16 };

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

static void report_whole_lines(struct capture *capture, struct buffer *report)
{
    struct buffer *lines = &capture->lines;
    const uint8_t *end = lines->size > 0 ? memrchr(lines->data, '\n', lines->size) : NULL;
    if (!end)
        return;
    const size_t size = (size_t)(end - lines->data) + 1;
    record_put_numbered(report, RECORD_OUTPUT, capture->task, (struct bytes){lines->data, size});
    remember(capture, (struct bytes){lines->data, size});
    buffer_drop(lines, size);
}

static void add_text(struct capture *capture, struct bytes text)
{
    for (struct cursor rest = cursor_on(text); rest.left > 0 && capture->size <= MOST_LOGGED;) {
        const uint8_t *end = memchr(rest.at, '\n', rest.left);
        const size_t size = end ? (size_t)(end - rest.at) + 1 : rest.left;
        const size_t room = MOST_LOGGED - capture->size;
        buffer_add(&capture->lines, cursor_take(&rest, size).data, size < room ? size : room);
        capture->size += size + (end ? LINE_COST : 0);
        if (capture->size > MOST_LOGGED) {
            end_line(&capture->lines);
            buffer_printf(&capture->lines,
                          "(output cut here, at about %s; the rest is not logged)\n",
                          units_size(MOST_LOGGED).text);
        }
    }
}

bool capture_read(struct capture *capture, const struct process *process, struct buffer *report)
{
    /* 1. Bytes are in the pipe. 2. The guest does not move to another task while they are.
     * 3. So the task that it shows now is theirs, and must be looked at before they are read. */
    uint8_t text[64 << 10];
    int waiting = 0;
    if (process->output < 0 || ioctl(process->output, FIONREAD, &waiting) != 0 || waiting <= 0)
        return false;
    const uint64_t task = process->channel->current;
    const ssize_t size = read(process->output, text, sizeof text);
    if (size <= 0)
        return false;
    process->channel->output_read += (uint64_t)size;
    process_wake(process);

    if (task != capture->task) {
        end_line(&capture->lines);
        report_whole_lines(capture, report);
        capture->task = task;
        capture->size = 0;
    }
    const uint8_t *end = text + size;
    for (const uint8_t *at = text, *nul; at < end; at = nul ? nul + 1 : end) {
        nul = memchr(at, '\0', (size_t)(end - at));
        add_text(capture, (struct bytes){at, (size_t)((nul ? nul : end) - at)});
        if (nul)
            end_line(&capture->lines);
    }
    report_whole_lines(capture, report);
    return true;
}

void capture_finish(struct capture *capture, const struct process *process, struct buffer *report)
{
    for (int reads = 0; reads < 64 && capture_read(capture, process, report); reads++)
        continue;
    end_line(&capture->lines);
    report_whole_lines(capture, report);
    capture->size = 0;
}
