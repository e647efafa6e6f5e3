#ifndef INPUT_POINTS_H
#define INPUT_POINTS_H

/* The rows of one series as numbers, between the table and the task list. */

#include "jobs/forecast/series/task.h"
#include "table/options.h"

struct point {
    double date;   /* times are in UTC; without an order column it is the row's number */
    double offset; /* of the local clock from UTC; 0 if it is not known */
    double value;
    double regressors[];
};

/* In the order of their dates; any without one come last. {0} is empty. */
struct points {
    enum axis axis;
    size_t regressor_count;
    bool has_offsets; /* from the file or from a zone */
    bool foreign;     /* the file's offsets are not the zone's */
    struct buffer cells;
};

static inline size_t points_size(const struct points *points)
{
    return sizeof(struct point) + points->regressor_count * sizeof(double);
}

static inline size_t points_count(const struct points *points)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a point has at least three numbers */
    return points->cells.size / points_size(points);
}

static inline struct point *points_at(const struct points *points, size_t index)
{
    return (struct point *)(points->cells.data + index * points_size(points));
}

static inline void points_keep(struct points *points, size_t count)
{
    points->cells.size = count * points_size(points);
}

/* The point's date in UTC, or else on the local clock. */
static inline double point_date(const struct point *point, bool local)
{
    return local ? point->date + point->offset : point->date;
}

/* Replaces the points with those of a table's group, and returns the group's labels. Times without
 * an offset are on the zone's clock, if there is a zone. Without a value column, values are NA. */
struct bytes points_load(struct points *points, const struct table_columns *columns,
                         struct bytes fields, const struct zone *zone);

/* Keeps the order of those with one date. */
void points_sort(struct points *points);

/* The finite dates that are later than those before. They replace the content of `room`, where as
 * many numbers again can follow. None if memory ran out. */
struct dates points_dates(const struct points *points, bool local, struct buffer *room);

/* How many there are up to the last that has a value. */
size_t points_observed(const struct points *points);

/* A copy in bytes, and the way back. */
void points_save(const struct points *points, struct buffer *into);
void points_restore(struct points *points, struct cursor *saved);

/* Appends a task's data frame. `names` are of the order column, or NULL, the values and the
 * regressors. */
void points_put_frame(const struct points *points, const char *const *names, bool local,
                      size_t future, struct buffer *into);

#endif
