#include "models/auto/subdaily.h"

#include "models/auto/adjustment.h"
#include "models/auto/profile.h"
#include "models/numeric/elementary.h"
#include "models/numeric/statistics.h"
#include "models/numeric/stl.h"

#include <math.h>
#include <stdlib.h>

#define WEIGHT_POWER 8 /* a member with 9% more error gets half the weight */
#define DEGREES 5
#define SPREAD_PER_ERROR 1.08 /* the scale of Student's t, over the mean absolute error */
#define EXACT 1e-12

enum {
    RECENT_WEEKS = 16, /* or four horizons */
    FEWEST_DAYS = 5,
    ORIGINS = 60,
    TESTED_WEEKS = 8,
};

/* Forecasts from earlier origins, and their errors. */
struct backtest {
    int origins[ORIGINS], count;
    int steps;      /* from each origin */
    double *errors; /* [PROFILE_KINDS][count][steps]; NaN where there is no value to compare */
};

bool is_subdaily(const struct problem *problem)
{
    const int day = problem->seasons[0], week = problem->seasons[1];
    return problem->season_count > 1 && week % day == 0 && week / day <= PROFILE_MOST_DAYS &&
           count_present(problem->y, problem->length) >= int_max(week, FEWEST_DAYS * day);
}

/* The origins are spread by the golden ratio, so that they fall at all times of the day. */
static void choose_origins(const struct profile_series *s, int horizon, struct backtest *test)
{
    const int week = s->day * s->days;
    const int span = int_min(s->length - int_min(week + s->day, s->length / 2),
                             int_max(TESTED_WEEKS * week, 2 * horizon));
    test->count = int_min(ORIGINS, span);
    test->steps = int_min(horizon, span / 2);
    for (int i = 0; i < test->count; i++)
        test->origins[i] = s->length - 1 - (int)(fmod(i * 0.6180339887498949, 1) * span);
}

/* Returns the mean absolute error. */
static double test_member(const struct profile *profile, const struct backtest *test, double *work)
{
    const struct profile_series *s = profile->series;
    double *errors =
        test->errors + (size_t)profile->kind * (size_t)test->count * (size_t)test->steps;
    double sum = 0, count = 0;
    for (int i = 0; i < test->count; i++) {
        const int origin = test->origins[i], steps = int_min(test->steps, s->length - origin);
        const double *forecast = profile_forecast(profile, origin, steps, work);
        for (int h = 0; h < test->steps; h++, errors++) {
            const bool known = h < steps && !isnan(s->given[origin + h]);
            *errors = known ? s->z[origin + h] - forecast[h] : NAN;
            sum += known ? fabs(*errors) : 0;
            count += known;
        }
    }
    return sum / fmax(count, 1);
}

/* Writes the weighted mean of the forecasts, and leaves its errors in place of the first member's.
 */
static void combine(const struct profile_series *s, const struct backtest *test, int horizon,
                    double *work, double *mean)
{
    const size_t cells = (size_t)test->count * (size_t)test->steps;
    double total = 0;
    for (int h = 0; h < horizon; h++)
        mean[h] = 0;
    for (enum profile_kind kind = 0; kind < PROFILE_KINDS; kind++) {
        struct profile profile = {.series = s, .kind = kind, .departures = work};
        profile_fit(&profile);
        const double error = test_member(&profile, test, work + s->length);
        const double weight = portable_pow(error + EXACT, -WEIGHT_POWER);
        const double *forecast = profile_forecast(&profile, s->length, horizon, work + s->length);
        total += weight;
        for (int h = 0; h < horizon; h++)
            mean[h] += weight / total * (forecast[h] - mean[h]);
        for (size_t i = 0; i < cells; i++)
            test->errors[i] += weight / total * (test->errors[kind * cells + i] - test->errors[i]);
    }
}

/* Sums of absolute errors, and of what they were expected to be. */
struct tally {
    double errors, expected;
};

static double ratio_around(const struct tally *tallies, int count, int from, int to)
{
    struct tally sum = {EXACT * EXACT, EXACT};
    for (int i = from; i <= to; i++) {
        sum.errors += tallies[(i + count) % count].errors;
        sum.expected += tallies[(i + count) % count].expected;
    }
    return sum.errors / sum.expected;
}

/* The expected error is a factor for the step ahead times one for the time of day. Beyond the steps
 * that were tested, it grows as that of a random walk. */
static bool estimate_spreads(const struct profile_series *s, const struct backtest *test,
                             int horizon, double *spread)
{
    struct tally *by_time = calloc((size_t)s->day + (size_t)test->steps, sizeof *by_time);
    if (!by_time)
        return false;
    struct tally *by_step = by_time + s->day;
    for (int i = 0; i < test->count * test->steps; i++)
        if (!isnan(test->errors[i])) {
            by_step[i % test->steps].errors += fabs(test->errors[i]);
            by_step[i % test->steps].expected++;
        }
    for (int h = 0; h < horizon; h++)
        spread[h] = h < test->steps ? ratio_around(by_step, test->steps, h - h / 4,
                                                   int_min(h + h / 4, test->steps - 1))
                                    : spread[test->steps - 1] * sqrt((h + 1.0) / test->steps);
    for (int i = 0; i < test->count * test->steps; i++)
        if (!isnan(test->errors[i])) {
            const int h = i % test->steps, time = (test->origins[i / test->steps] + h) % s->day;
            by_time[time].errors += fabs(test->errors[i]);
            by_time[time].expected += spread[h];
        }
    /* Few errors need more of their neighbours. */
    const int reach = int_min(int_max(s->day / 24, s->day / test->steps / 2), (s->day - 1) / 2);
    for (int h = 0; h < horizon; h++) {
        const int time = (s->length + h) % s->day;
        spread[h] *= SPREAD_PER_ERROR * ratio_around(by_time, s->day, time - reach, time + reach);
    }
    free(by_time);
    return true;
}

/* The values are modelled as logarithms (power 0), square roots or as they are. */
static double power_for(const double *y, int length)
{
    return suits_logarithms(y, length) ? 0 : least_of_present(y, length) >= 0 ? 0.5 : 1;
}

static void undo_power(double power, int horizon, struct prediction *prediction)
{
    prediction->shape.skew = 1 - power;
    for (int h = 0; power < 1 && h < horizon; h++) {
        const double z = prediction->mean[h], spread = prediction->spread[h];
        prediction->mean[h] = power == 0 ? portable_exp(z) : z > 0 ? z * z : 0;
        prediction->spread[h] *= power == 0 ? prediction->mean[h] : z > 0 ? 2 * z : spread;
    }
}

bool subdaily_predict(const struct problem *problem, struct prediction *prediction,
                      struct error *error)
{
    const int day = problem->seasons[0], week = problem->seasons[1], horizon = problem->horizon;
    const int first =
        first_of_last(problem->y, problem->length, int_max(RECENT_WEEKS * week, 4 * horizon));
    struct profile_series s = {.given = problem->y + first,
                               .length = problem->length - first,
                               .day = day,
                               .days = week / day};
    struct backtest test = {0};
    choose_origins(&s, horizon, &test);
    const size_t n = (size_t)s.length, pairs = (size_t)week * (size_t)s.days;
    const size_t cells = PROFILE_KINDS * (size_t)test.count * (size_t)test.steps;
    double *z = malloc((4 * n + pairs + cells + 2 * (size_t)horizon) * sizeof *z);
    if (!z)
        return error_memory(error);
    s.z = z;
    s.likeness = z + n;
    test.errors = s.likeness + pairs;
    double *work = test.errors + cells;
    const double power = power_for(s.given, s.length);
    for (size_t t = 0; t < n; t++)
        work[t] = power == 0 ? portable_log(s.given[t]) : power < 1 ? sqrt(s.given[t]) : s.given[t];
    bool ok = stl_fill_gaps(work, s.length, s.length > 3 * week ? week : day, z);
    if (ok) {
        profile_compare_days(&s, work);
        combine(&s, &test, horizon, work, prediction->mean);
        ok = estimate_spreads(&s, &test, horizon, prediction->spread);
    }
    free(z);
    if (!ok)
        return error_memory(error);
    undo_power(power, horizon, prediction);
    prediction->shape.degrees = DEGREES;
    prediction_describe(prediction, "Day and week profiles[%d,%d] with autoregression", day, week);
    return true;
}
