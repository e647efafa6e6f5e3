#include "jobs/forecast/series_list.h"

#include "jobs/forecast/series/series.h"

/* An entry is a hash, a struct guess, and the counted bytes of the labels and of the frame. */

static const struct guess by_rows = {{UNIT_NUMBER, 0, 1}, true, true};

static struct value column_of(const struct value *frame, size_t index)
{
    struct cursor columns = cursor_on(frame->items);
    struct value column;
    for (size_t i = 0; i <= index; i++)
        value_read(&columns, &column);
    return column;
}

/* None without an order column. The room after them holds as many numbers again. */
static struct dates dates_of(struct series_list *list, struct bytes bytes)
{
    struct cursor cursor = cursor_on(bytes);
    struct value frame;
    if (!value_read(&cursor, &frame) || frame.length < 2)
        return (struct dates){0};
    const struct value order = column_of(&frame, 0);
    return buffer_reserve(&list->room, 2 * order.length * sizeof(double))
               ? series_dates(&order, (double *)list->room.data)
               : (struct dates){0};
}

/* Keeps the columns that the forecast uses, and returns the labels. */
static struct bytes narrow(const struct table_columns *columns, struct bytes fields,
                           struct buffer *into)
{
    struct cursor cursor = cursor_on(fields);
    struct value frame;
    for (size_t i = 0; i <= columns->label_count; i++)
        value_read(&cursor, &frame);
    const size_t used[] = {columns->order, columns->value};
    const char *names[2];
    size_t count = 0;
    into->size = 0;
    value_begin(into, VALUE_LIST, columns->order == TABLE_NO_COLUMN ? 1 : 2, true);
    for (size_t i = columns->order == TABLE_NO_COLUMN; i < 2; i++) {
        buffer_add_bytes(into, column_of(&frame, used[i]).whole);
        names[count++] = columns->names[used[i]];
    }
    value_end_frame(into, names, count, column_of(&frame, columns->value).length);
    return (struct bytes){fields.data, fields.size - frame.whole.size};
}

bool series_list_read(struct series_list *list, struct table *table, int frequency,
                      struct error *error)
{
    const struct table_columns *columns = table_columns(table);
    struct poll poll = {0};
    struct buffer frame = {0};
    struct table_task task;
    const char *advice = NULL;
    bool all_coded = true;
    int sure_frequency = 0;
    int more;
    while ((more = table_next(table, &task, error)) > 0) {
        const struct bytes labels = narrow(columns, task.fields, &frame);
        const struct dates dates = dates_of(list, buffer_bytes(&frame));
        struct guess guess = by_rows;
        if (dates.count > 0) {
            guess = guess_alone(&dates, frequency, (double *)list->room.data + dates.count);
            poll_add(&poll, &guess, &dates);
            all_coded = all_coded && (advice = guess_coded(&dates));
        }
        if (dates.count > 0 && guess.sure) {
            const int own = calendar_frequency(guess.calendar);
            list->mixed |= sure_frequency > 0 && own != sure_frequency;
            sure_frequency = own;
        }
        put_hash(&list->entries, task.identity);
        buffer_add(&list->entries, &guess, sizeof guess);
        put_counted(&list->entries, labels);
        put_counted(&list->entries, buffer_bytes(&frame));
    }
    const bool failed = frame.failed || list->entries.failed || list->room.failed;
    buffer_free(&frame);
    list->usual = poll.count > 0 ? poll_winner(&poll) : by_rows.calendar;
    if (more < 0 || failed)
        return more == 0 && error_memory(error);
    return !advice || error_set(error,
                                "--order: column %s looks like dates written as numbers, which "
                                "would leave a gap at each new year; %s",
                                columns->names[columns->order], advice);
}

bool series_list_write(struct series_list *list, struct tasklist_writer *writer,
                       struct error *error)
{
    struct buffer fields = {0};
    for (struct cursor entries = cursor_on(buffer_bytes(&list->entries)); entries.left > 0;) {
        const struct hash identity = cursor_hash(&entries);
        struct guess guess;
        cursor_copy(&entries, &guess, sizeof guess);
        fields.size = 0;
        buffer_add_bytes(&fields, cursor_counted(&entries));
        const struct bytes frame = cursor_counted(&entries);
        const struct dates dates = dates_of(list, frame);
        const struct calendar calendar =
            dates.count > 0 ? guess_among(&guess, &dates, list->usual) : guess.calendar;
        calendar_put(&fields, calendar);
        buffer_add_bytes(&fields, frame);
        tasklist_add(writer, &(struct row){identity, buffer_bytes(&fields)});
    }
    const bool failed = fields.failed;
    buffer_free(&fields);
    return tasklist_end(writer, error) && (!failed || error_memory(error));
}

void series_list_free(struct series_list *list)
{
    buffer_free(&list->entries);
    buffer_free(&list->room);
}
