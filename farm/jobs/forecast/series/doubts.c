#include "jobs/forecast/series/doubts.h"

#include <math.h>

enum { LONGEST_SHORT = 5 };

/* A series is old when its last value is a season behind, but no fewer or more steps than these. */
enum { LEAST_STEPS_BEHIND = 5, MOST_STEPS_BEHIND = 24 };

static const struct {
    const char *warning; /* how it starts */
    const char *summary;
} words[DOUBTS] = {
    [DOUBT_OLD] = {"the last value is old", "ended long before the others or the file"},
    [DOUBT_SHORT] = {"the series is very short", "had five values or fewer"},
    [DOUBT_FAR] = {"the forecast is far outside all that was seen",
                   "got a forecast far outside all that was seen"},
    [DOUBT_NEGATIVE] = {"the forecast is below zero, as no value was",
                        "got a forecast below zero, as no value was"},
};

struct ending {
    double last_value, others; /* dates */
};

static bool is_old(const struct task_rows *rows, const struct request *request,
                   struct ending *ending)
{
    size_t row = rows->count - rows->future;
    *ending = (struct ending){NAN, request->usual_end};
    while (row-- > 0 && isnan(ending->last_value)) {
        ending->others = fmax(ending->others, task_rows_date(rows, row));
        if (!isnan(value_double_at(&rows->values, row)))
            ending->last_value = task_rows_date(rows, row);
    }
    const double steps =
        (ending->others - ending->last_value) / calendar_spacing(rows->calendar, rows->axis);
    const int frequency = calendar_frequency(rows->calendar);
    return round(steps) >= fmin(fmax(frequency, LEAST_STEPS_BEHIND), MOST_STEPS_BEHIND);
}

static struct buffer *warn(struct series *series, enum doubt doubt)
{
    struct buffer *warning = series_warn(series);
    buffer_printf(warning, "%s: ", words[doubt].warning);
    return warning;
}

/* A trend leaves the range that was seen, so that alone is no doubt. */
static bool is_far(double forecast, double low, double high)
{
    const double range = fmax(high - low, 0.1 * fmax(fabs(low), fabs(high)));
    const double distance = fmax(low - forecast, forecast - high);
    const bool other_size = low > 0 && (forecast < low / 2 || forecast > 2 * high);
    return !isfinite(forecast) || (range > 0 && distance > (other_size ? 1 : 3) * range);
}

static void warn_of_forecast(struct series *series, const double *mean, size_t horizon, double low,
                             double high)
{
    for (size_t i = 0; i < horizon; i++) {
        if (is_far(mean[i], low, high)) {
            buffer_printf(warn(series, DOUBT_FAR),
                          "%.4g at step %zu, after values from %.4g to %.4g", mean[i], i + 1, low,
                          high);
            return;
        }
    }
    for (size_t i = 0; low >= 0 && i < horizon; i++) {
        if (mean[i] < -1e-6 * high) {
            buffer_printf(warn(series, DOUBT_NEGATIVE), "%.4g at step %zu (--min 0 prevents that)",
                          mean[i], i + 1);
            return;
        }
    }
}

void doubts_warn(struct series *series, const struct request *request, const double *mean)
{
    struct ending ending;
    if (is_old(&series->rows, request, &ending)) {
        struct buffer *warning = warn(series, DOUBT_OLD);
        buffer_add_text(warning, "the series ended at ");
        task_spell_date(warning, series->rows.axis, ending.last_value);
        buffer_add_text(warning, ", and the file reaches at least ");
        task_spell_date(warning, series->rows.axis, ending.others);
    }
    size_t count = 0;
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < series->length; i++) {
        count += isnan(series->values[i]) ? 0 : 1;
        low = fmin(low, series->values[i]);
        high = fmax(high, series->values[i]);
    }
    if (count == 1) /* often a misspelt name */
        buffer_add_text(warn(series, DOUBT_SHORT),
                        "only one value to fit, so the intervals mean nothing");
    else if (count <= LONGEST_SHORT)
        buffer_printf(warn(series, DOUBT_SHORT), "only %zu values to fit", count);
    warn_of_forecast(series, mean, request->horizon, low, high);
}

bool doubts_hold(enum doubt doubt, const struct task_rows *rows, const struct request *request,
                 struct bytes warning)
{
    struct ending ending;
    if (doubt == DOUBT_OLD)
        return is_old(rows, request, &ending);
    const struct bytes start = bytes_of(words[doubt].warning);
    return warning.size > 0 && memmem(warning.data, warning.size, start.data, start.size);
}

const char *doubts_describe(enum doubt doubt)
{
    return words[doubt].summary;
}
