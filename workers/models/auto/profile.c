#include "models/auto/profile.h"

#include "models/numeric/elementary.h"
#include "models/numeric/linear.h"
#include "models/numeric/statistics.h"

#include <math.h>
#include <string.h>

#define LEAST_NOISE 1e-9
#define LEAST_LIKENESS 1e-6 /* so that there is a profile in the first week too */
#define OUTLIER_LIMIT 0.5   /* in units of the noise */
#define LIKENESS_DECAY 1.5
#define RIDGE 1e-3

enum { MOST_DAYS_BACK = 56, ROBUST_PASSES = 2, VALUES_A_LAG = 8 };

/* How many days a profile reaches back, and the weight of a day against that of the next. */
static const struct memory {
    int days;
    double discount;
} memories[PROFILE_KINDS] = {
    [PROFILE_YESTERDAY] = {1, 1},
    [PROFILE_RECENT_DAYS] = {21, 0.93},
    [PROFILE_SAME_WEEKDAY] = {MOST_DAYS_BACK, 0.97},
    [PROFILE_SIMILAR_DAYS] = {MOST_DAYS_BACK, 0.97},
};

static void find_usual_week(const struct profile_series *s, double *usual)
{
    const int week = s->day * s->days;
    for (int last = s->length - week; last < s->length; last++) {
        double values[MOST_DAYS_BACK];
        int count = 0;
        for (int t = last; t >= 0 && count < MOST_DAYS_BACK / s->days; t -= week)
            values[count++] = s->z[t];
        usual[last % week] = median_of(values, count);
    }
}

/* Two times are alike if the usual week differs by no more than noise in the half day around them,
 * as it does between Tuesday and Wednesday mornings. */
void profile_compare_days(struct profile_series *s, double *work)
{
    const int week = s->day * s->days, reach = s->day / 4;
    const int lag = s->length >= week + s->day ? week : s->day;
    double sum = 0, *usual = work, *squares = work + week;
    for (int t = lag; t < s->length; t++)
        sum += fabs(s->z[t] - s->z[t - lag]);
    s->noise = fmax(sum / (s->length - lag), LEAST_NOISE);
    find_usual_week(s, usual);
    for (int back = 0; back < s->days; back++) {
        for (int i = 0; i < week; i++) {
            const double distance =
                (usual[i] - usual[(i + week - back * s->day) % week]) / s->noise;
            squares[i] = distance * distance;
        }
        for (int i = 0; i < week; i++) {
            double mean = 0;
            for (int j = -reach; j <= reach; j++)
                mean += squares[(i + j + week) % week] / (2 * reach + 1);
            s->likeness[i * s->days + back] =
                fmax(portable_exp(-LIKENESS_DECAY * mean), LEAST_LIKENESS);
        }
    }
}

/* The profile at time t, which is after the first day. */
static double profile_at(const struct profile *profile, const double *z, int t)
{
    const struct profile_series *s = profile->series;
    const struct memory *memory = &memories[profile->kind];
    const double *likeness = s->likeness + t % (s->day * s->days) * s->days;
    const int reach = int_min(t / s->day, memory->days);
    const int stride = profile->kind == PROFILE_SAME_WEEKDAY && reach >= s->days ? s->days : 1;
    double values[MOST_DAYS_BACK], weights[MOST_DAYS_BACK], fade = 1, sum = 0, total = 0;
    int count = 0;
    for (int back = 1, weekday = 1; back <= reach; back++, weekday++) {
        weekday = weekday < s->days ? weekday : 0;
        fade *= memory->discount;
        if (stride > 1 && weekday)
            continue;
        values[count] = z[t - back * s->day];
        weights[count] = profile->kind == PROFILE_SIMILAR_DAYS ? fade * likeness[weekday] : fade;
        sum += weights[count] * values[count];
        total += weights[count++];
    }
    const double limit = OUTLIER_LIMIT * s->noise;
    for (int pass = 0; pass < ROBUST_PASSES; pass++) {
        const double centre = sum / total;
        sum = total = 0;
        for (int i = 0; i < count; i++) {
            const double weight = weights[i] / clamp(fabs(values[i] - centre), limit, INFINITY);
            sum += weight * values[i];
            total += weight;
        }
    }
    return sum / total;
}

static void choose_lags(struct profile *profile)
{
    const int day = profile->series->day, week = day * profile->series->days;
    const int near[PROFILE_LAGS] = {1, 2, 3, day - 1, day, day + 1, day + 2};
    /* The changes since yesterday on several days make a slope. */
    const int far[PROFILE_LAGS] = {1,       2,       day,     day + 1, 2 * day, 3 * day,
                                   4 * day, 5 * day, 6 * day, week,    week + 1};
    const int *lags = profile->kind == PROFILE_YESTERDAY ? far : near;
    int count = 0;
    for (int i = 0; i < PROFILE_LAGS; i++)
        if (lags[i] > (count ? profile->lags[count - 1] : 0) &&
            lags[i] <= profile->series->length / 3 &&
            count < profile->series->length / VALUES_A_LAG)
            profile->lags[count++] = lags[i];
    profile->lag_count = count;
}

static double expected_departure(const struct profile *profile, const double *departures, int t)
{
    double sum = 0;
    for (int i = 0; i < profile->lag_count && profile->lags[i] <= t; i++)
        sum += profile->coefficients[i] * departures[t - profile->lags[i]];
    return sum;
}

static double miss_at(const struct profile *profile, int t)
{
    return fabs(profile->departures[t] - expected_departure(profile, profile->departures, t));
}

/* One step towards Huber's (1964) estimate, from the coefficients so far. */
static void refit(struct profile *profile, int first)
{
    const struct profile_series *s = profile->series;
    const double *r = profile->departures;
    const int p = profile->lag_count;
    double products[PROFILE_LAGS * PROFILE_LAGS] = {0}, side[PROFILE_LAGS] = {0}, x[PROFILE_LAGS];
    double limit = LEAST_NOISE;
    for (int t = first; t < s->length; t++)
        limit += miss_at(profile, t) / (s->length - first);
    for (int t = first; t < s->length; t++) {
        const double weight = isnan(s->given[t]) ? 0 : 1 / fmax(miss_at(profile, t), limit);
        for (int i = 0; i < p; i++) {
            x[i] = t >= profile->lags[i] ? r[t - profile->lags[i]] : 0;
            side[i] += weight * x[i] * r[t];
            for (int j = 0; j <= i; j++)
                products[i * p + j] += weight * x[i] * x[j];
        }
    }
    for (int i = 0; i < p; i++)
        products[i * p + i] += RIDGE * products[i * p + i] + LEAST_NOISE;
    if (linear_solve(products, p, side))
        memcpy(profile->coefficients, side, sizeof side);
}

void profile_fit(struct profile *profile)
{
    const struct profile_series *s = profile->series;
    for (int t = 0; t < s->length; t++)
        profile->departures[t] = t < s->day ? 0 : s->z[t] - profile_at(profile, s->z, t);
    choose_lags(profile);
    memset(profile->coefficients, 0, sizeof profile->coefficients);
    for (int pass = 0; pass <= ROBUST_PASSES; pass++)
        refit(profile, int_min(s->day * (s->days + 1), s->length / 3));
}

const double *profile_forecast(const struct profile *profile, int origin, int horizon, double *work)
{
    const struct profile_series *s = profile->series;
    double *z = memcpy(work, s->z, (size_t)origin * sizeof *z);
    double *r = memcpy(z + origin + horizon, profile->departures, (size_t)origin * sizeof *z);
    /* Nothing makes the autoregression stable, so its departures are held to those seen. They add
     * up from day to day, so the values are held too, to within their range of those seen. */
    const double most = largest_magnitude(r, origin);
    double low = z[0], high = z[0];
    for (int t = 1; t < origin; t++) {
        low = z[t] < low ? z[t] : low;
        high = z[t] > high ? z[t] : high;
    }
    for (int t = origin; t < origin + horizon; t++) {
        r[t] = clamp(expected_departure(profile, r, t), -most, most);
        z[t] = clamp(profile_at(profile, z, t) + r[t], 2 * low - high, 2 * high - low);
    }
    return z + origin;
}
