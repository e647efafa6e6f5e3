#include "rundir/running_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "rundir/blocks.h"
#include "rundir/job_files.h"
#include "rundir/leases/occupancy.h"

enum { RUNNING_TASKS = 34 }; /* a kind of block */

/* A failure costs only the view, and the journal's next write reports a full disk. */
void running_file_write(const char *folder, const struct job_stamp *stamp, struct bytes tasks)
{
    const struct path path = job_file(folder, stamp->job, JOB_RUNNING);
    if (tasks.size == 0) {
        unlink(path.text);
        return;
    }
    const struct bytes head_bytes = {(const uint8_t *)&stamp->round, sizeof stamp->round};
    struct buffer content = {0};
    struct error ignored;
    block_put_head(&content, RUNNING_TASKS, head_bytes, tasks);
    buffer_add_bytes(&content, head_bytes);
    buffer_add_bytes(&content, tasks);
    file_replace(path.text, buffer_bytes(&content), &ignored);
    buffer_free(&content);
}

static void read_tasks(const struct ledger *ledger, uint64_t round, struct cursor body,
                       struct buffer *tasks)
{
    struct running_task task;
    const bool fresh = cursor_word(&body) == round;
    while (fresh && body.left >= sizeof task) {
        cursor_copy(&body, &task, sizeof task);
        task.host[sizeof task.host - 1] = '\0';
        if (task.task < ledger->tasks && ledger_status(ledger, task.task) != TASK_OK)
            buffer_add(tasks, &task, sizeof task);
    }
}

static int compare_tasks(const void *first, const void *second)
{
    const struct running_task *a = first, *b = second;
    if (a->task != b->task)
        return a->task < b->task ? -1 : 1;
    return (a->heard < b->heard) - (a->heard > b->heard);
}

/* A task that was taken over from a killed job is in two files, and the later word counts. */
static void sort_and_merge(struct buffer *tasks)
{
    struct running_task *items = (struct running_task *)tasks->data;
    const size_t count = tasks->size / sizeof *items;
    size_t kept = 0;
    if (count > 1)
        qsort(items, count, sizeof *items, compare_tasks);
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || items[kept - 1].task != items[i].task)
            items[kept++] = items[i];
    tasks->size = kept * sizeof *items;
}

void running_file_read_all(const struct ledger *ledger, uint64_t round, struct buffer *tasks)
{
    struct buffer names = {0}, storage = {0};
    struct error ignored;
    job_files_list(ledger->folder.text, &names, &ignored);
    for (const char *name = NULL; (name = file_next_name(&names, name));) {
        const uint64_t job = job_of_file(name, JOB_RUNNING);
        const int fd =
            job && occupancy_has_job(ledger->folder.text, job)
                ? open(job_file(ledger->folder.text, job, JOB_RUNNING).text, O_RDONLY | O_CLOEXEC)
                : -1;
        struct block block;
        if (fd < 0)
            continue;
        if (block_read(fd, 0, &storage, &block) == BLOCK_WHOLE && block.kind == RUNNING_TASKS)
            read_tasks(ledger, round, cursor_on(block.body), tasks);
        close(fd);
    }
    buffer_free(&names);
    buffer_free(&storage);
    sort_and_merge(tasks);
}
