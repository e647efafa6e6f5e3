#include "rundir/outputs/status_csv.h"

#include "rundir/files.h"
#include "table/decimal.h"

bool status_csv_open(struct status_csv *statuses, const struct rundir *run, struct error *error)
{
    *statuses = (struct status_csv){
        .guard.exact = json_is_true(json_object_get(run->manifest, "exact_text")),
        .ledger = run->ledger,
        .list = tasklist_duplicate(run->ledger->list, error),
    };
    if (!statuses->list)
        return false;
    if (!draft_open(&statuses->draft, path_join(run->folder, FILE_STATUS).text, error))
        return tasklist_close(statuses->list), false;
    buffer_add_text(&statuses->draft.pending,
                    "task,rep,status,attempts,seconds,rank,host,warnings,message\n");
    return true;
}

static inline void put_number(struct buffer *out, uint64_t number)
{
    if (number < 10)
        buffer_add_byte(out, (uint8_t)('0' + number));
    else
        decimal_put_integer(out, (int64_t)number);
    buffer_add_byte(out, ',');
}

static bool put_label(struct status_csv *statuses, uint64_t index, struct error *error)
{
    struct tasklist *list = statuses->list;
    struct buffer *out = &statuses->draft.pending;
    if (tasklist_layout(list)->label_count == 0) {
        put_number(out, index + 1);
        return true;
    }
    struct row row;
    if (!tasklist_row(list, index, &row, error))
        return false;
    statuses->label.size = 0;
    tasklist_label(list, index, &row, &statuses->label);
    csv_put_text(out, buffer_bytes(&statuses->label), &statuses->guard);
    buffer_add_byte(out, ',');
    return !statuses->label.failed || error_memory(error);
}

static void put_entry(struct status_csv *statuses, const struct entry *entry)
{
    struct buffer *out = &statuses->draft.pending;
    struct buffer *place = &statuses->place;
    if (place->size == 0 || entry->rank != statuses->rank || entry->host != statuses->host) {
        statuses->rank = entry->rank;
        statuses->host = entry->host;
        place->size = 0;
        buffer_add_byte(place, ',');
        put_number(place, entry->rank);
        csv_put_text(place, bytes_of(ledger_host(statuses->ledger, entry->host)), &statuses->guard);
        buffer_add_byte(place, ',');
        out->failed |= place->failed;
    }
    put_number(out, entry->outcome.attempts);
    decimal_put_fixed(out, ((uint64_t)entry->outcome.nanoseconds + 500) / 1000, 6);
    buffer_add_bytes(out, buffer_bytes(place));
    put_number(out, entry->outcome.warnings);
    csv_put_text(out, entry->outcome.message, &statuses->guard);
}

/* `entry` is NULL for a task that is pending. */
static bool put_task(struct status_csv *statuses, uint64_t task, const struct entry *entry,
                     struct error *error)
{
    struct buffer *out = &statuses->draft.pending;
    const uint64_t reps = statuses->ledger->reps;
    const uint64_t index = reps == 1 ? task : task / reps;
    if (!put_label(statuses, index, error))
        return false;
    put_number(out, task - index * reps + 1);
    if (!entry) {
        buffer_add_text(out, "pending,0,,,,0,");
    } else {
        if (entry->outcome.status == TASK_OK)
            buffer_add_text(out, "ok,");
        else
            buffer_printf(out, "%s,", task_status_name(entry->outcome.status));
        put_entry(statuses, entry);
        if (entry->outcome.status == TASK_OK && entry->outcome.warnings > 0 &&
            statuses->warned++ == 0)
            statuses->first_warned = task;
    }
    buffer_add_byte(out, '\n');
    draft_spill(&statuses->draft);
    return true;
}

static void release(struct status_csv *statuses)
{
    ledger_reader_close(&statuses->reader);
    tasklist_close(statuses->list);
    buffer_free(&statuses->label);
    buffer_free(&statuses->place);
}

bool status_csv_write(struct status_csv *statuses, struct error *error)
{
    const struct ledger *ledger = statuses->ledger;
    for (uint64_t task = 0; task < ledger->tasks; task++) {
        const bool pending = ledger_status(ledger, task) == TASK_PENDING;
        struct entry entry;
        if ((!pending && !ledger_read_entry(ledger, &statuses->reader, task, &entry, error)) ||
            !put_task(statuses, task, pending ? NULL : &entry, error))
            return status_csv_discard(statuses), false;
    }
    release(statuses);
    return draft_publish(&statuses->draft, error);
}

void status_csv_discard(struct status_csv *statuses)
{
    release(statuses);
    draft_discard(&statuses->draft);
}
