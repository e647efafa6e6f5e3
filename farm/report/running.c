#include "report/running.h"

#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/units.h"
#include "report/words.h"

enum { TASKS_PRINTED = 20 };

struct running_list running_list_read(const struct rundir *run, bool live)
{
    struct buffer tasks = {0};
    if (live)
        running_file_read_all(run->ledger, manifest_round(run->manifest), &tasks);
    return (struct running_list){(struct running_task *)tasks.data,
                                 tasks.size / sizeof(struct running_task)};
}

static double seconds_so_far(const struct running_task *task)
{
    return task->progress.seconds + fmax(clock_calendar() - task->heard, 0);
}

/* For each unit of its progress, or NaN. */
static double seconds_a_unit(const struct running_task *task)
{
    const struct task_progress *progress = &task->progress;
    return progress->done > progress->from && progress->total > 0
               ? progress->seconds / (progress->done - progress->from)
               : NAN;
}

static double seconds_left(const struct running_task *task)
{
    return fmax(task->progress.total - task->progress.done, 0) * seconds_a_unit(task);
}

double running_seconds_left(struct running_list list, double left, double rate, double workers)
{
    double known = 0, sum = 0, whole = 0, least = INFINITY, most = 0;
    for (size_t i = 0; i < list.count; i++) {
        const struct running_task *task = &list.tasks[i];
        const double seconds = seconds_left(task);
        if (!isfinite(seconds))
            continue;
        known++;
        sum += seconds;
        whole += task->progress.total * seconds_a_unit(task);
        least = fmin(least, seconds);
        most = fmax(most, seconds);
    }
    if (known == 0)
        return left / rate;
    workers = fmax(workers, known);
    const double others = fmax(left - known, 0);
    const double each = rate > 0 ? workers / rate : whole / known;
    /* Neither a running task nor one that waits for its worker can be shared out. */
    const double next =
        others == 0 ? 0 : (known == workers ? least : 0) + fmin(each, whole / known);
    return fmax((sum + others * each) / workers, fmax(most, next));
}

static void put_number(struct buffer *into, double number)
{
    if (number == floor(number) && number >= 0 && number < 1e15)
        buffer_add_text(into, units_count((uint64_t)number).text);
    else
        buffer_printf(into, "%.6g", number);
}

static void put_progress(struct buffer *into, const struct running_task *task)
{
    const struct task_progress *progress = &task->progress;
    if (isnan(progress->done))
        return;
    buffer_add_text(into, ", at ");
    put_number(into, progress->done);
    if (!(progress->total > 0))
        return;
    buffer_add_text(into, " of ");
    put_number(into, progress->total);
    buffer_printf(into, " (%.0f%%)", floor(100 * progress->done / progress->total));
    if (seconds_left(task) > 0)
        buffer_printf(into, "; about %s left", units_duration(seconds_left(task)).text);
}

bool running_put(struct buffer *into, const struct rundir *run, struct running_list list,
                 struct error *error)
{
    for (size_t i = 0; i < list.count && i < TASKS_PRINTED; i++) {
        const struct running_task *task = &list.tasks[i];
        buffer_add_text(into, "  running ");
        if (!words_task(into, run, task->task, error))
            return false;
        buffer_add_text(into, " on ");
        text_put_line(into, bytes_of(task->host), SIZE_MAX);
        buffer_printf(into, " for %s", units_duration(seconds_so_far(task)).text);
        put_progress(into, task);
        buffer_add_byte(into, '\n');
    }
    if (list.count > TASKS_PRINTED)
        buffer_printf(into, "  and %s more running; --json lists them all\n",
                      units_count(list.count - TASKS_PRINTED).text);
    return true;
}

json_t *running_json(const struct rundir *run, struct running_list list, struct error *error)
{
    json_t *array = json_array();
    for (size_t i = 0; array && i < list.count; i++) {
        const struct running_task *task = &list.tasks[i];
        json_t *object = words_task_json(run, task->task, error);
        if (!object) {
            json_decref(array);
            return NULL;
        }
        json_object_del(object, "status");
        /* clang-format off */
        json_object_update_new(object, json_pack("{so sI so? so? so? so?}",
            "host", words_json(bytes_of(task->host), SIZE_MAX),
            "rank", (json_int_t)task->rank,
            "seconds", json_real(seconds_so_far(task)),
            "done", json_real(task->progress.done),
            "total", json_real(task->progress.total),
            "seconds_left", json_real(seconds_left(task))));
        /* clang-format on */
        json_array_append_new(array, object);
    }
    if (!array)
        error_memory(error);
    return array;
}
