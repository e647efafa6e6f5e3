#include "jobs/forecast/recorded.h"

#include "rundir/files.h"

bool recorded_request(const struct rundir *run, struct request *request, struct error *error)
{
    const struct path path = path_join(run->folder, FILE_SETUP);
    struct buffer setup = {0};
    const bool ok = file_read(path.text, &setup, error) &&
                    (request_read(request, buffer_bytes(&setup)) ||
                     error_set(error, "%.1000s is not the set-up of a forecast", path.text));
    buffer_free(&setup);
    return ok;
}

bool recorded_series(const struct rundir *run, const struct request *request, uint64_t task,
                     struct recorded_series *series, struct error *error)
{
    struct entry entry;
    struct row row;
    if (!ledger_entry(run->ledger, task, &entry, error) ||
        !tasklist_row(run->ledger->list, task, &row, error))
        return false;
    series->outcome = entry.outcome;
    struct cursor value = cursor_on(entry.outcome.value);
    value_read(&value, &series->result);
    return task_rows_open(&series->rows, row.fields, request->regressor_count) ||
           error_set(error, "%s holds a task that is not a series", run->folder);
}
