#include "jobs/forecast/input/zeros.h"

#include <math.h>

enum { MOST_STEPS = 10000000, LONGEST_PLAIN_GAP = 500 };

static void add_zero(struct points *filled, const struct zeros *zeros, double date)
{
    const size_t count = points_count(filled);
    if (!buffer_reserve(&filled->cells, points_size(filled)))
        return;
    buffer_add(&filled->cells, points_at(filled, count - 1), points_size(filled));
    struct point *point = points_at(filled, count);
    if (zeros->zone->count > 0 && filled->has_offsets)
        point->offset = zeros->local ? zone_offset_of_clock(zeros->zone, date, false)
                                     : zone_offset(zeros->zone, date);
    point->date = zeros->local ? date - point->offset : date;
    point->value = 0;
}

void zeros_fill(struct points *points, const struct zeros *zeros, struct buffer *room)
{
    const struct calendar calendar = zeros->calendar;
    const struct dates dates = points_dates(points, zeros->local, room);
    const size_t count = points_count(points);
    if (dates.count < count || count == 0 || calendar_stray(calendar, &dates, 0) < count)
        return;
    const double spacing = calendar_spacing(calendar, dates.axis);
    const double end = zeros->end + (dates.axis == AXIS_NUMBER ? spacing / 10 : 0);
    if (!((end - dates.at[0]) / spacing < MOST_STEPS))
        return;
    const double last = calendar_position(calendar, &dates, dates.at[count - 1]);
    struct points filled = *points;
    filled.cells = (struct buffer){0};
    for (size_t i = 0; i < count && !filled.cells.failed; i++) {
        buffer_add(&filled.cells, points_at(points, i), points_size(points));
        const double next = i + 1 < count
                                ? round(calendar_position(calendar, &dates, dates.at[i + 1]) - last)
                                : INFINITY;
        for (int64_t step = llround(calendar_position(calendar, &dates, dates.at[i]) - last) + 1;
             (double)step < next && !filled.cells.failed; step++) {
            const double date = calendar_after(calendar, &dates, (double)step);
            if (!(date <= end))
                break;
            add_zero(&filled, zeros, date);
        }
    }
    buffer_free(&points->cells);
    *points = filled;
}

bool zeros_check(struct calendar calendar, const struct dates *dates, const char *path,
                 struct error *error)
{
    for (size_t i = 1; i < dates->count; i++) {
        const double gap = dates->at[i] - dates->at[i - 1];
        if (gap < 0.75 * (dates->at[dates->count - 1] - dates->at[0]) ||
            gap <= LONGEST_PLAIN_GAP * calendar_spacing(calendar, dates->axis))
            continue;
        struct buffer text = {0};
        task_spell_date(&text, dates->axis, dates->at[i - 1]);
        buffer_add_text(&text, " and ");
        task_spell_date(&text, dates->axis, dates->at[i]);
        error_set(error,
                  "%s has no row between %s, and --missing zero would make all of that zeros; "
                  "correct the date that is mistyped, or add a row of 0 between them",
                  path, buffer_text(&text));
        buffer_free(&text);
        return false;
    }
    return true;
}
