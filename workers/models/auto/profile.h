/* A member of the combination for series with a day and a week. A value is expected to be its
 * profile, a robust mean of the values at the same time on earlier days, plus an autoregression of
 * the recent departures from that profile. The members differ in which days they count. */
#ifndef AUTO_PROFILE_H
#define AUTO_PROFILE_H

#include <stdbool.h>

enum profile_kind {
    PROFILE_YESTERDAY,
    PROFILE_RECENT_DAYS,
    PROFILE_SAME_WEEKDAY,
    PROFILE_SIMILAR_DAYS,
    PROFILE_KINDS,
};

enum { PROFILE_MOST_DAYS = 7, PROFILE_LAGS = 12 };

struct profile_series {
    const double *z;     /* [length], with its gaps filled in */
    const double *given; /* [length], NaN at the gaps */
    int length;          /* at least a week */
    int day, days;       /* the values in a day, and the days in a week */
    double noise;        /* the mean distance of a value from that a week earlier */
    double *likeness; /* [days * day][days]: of each time of the week to that 0, 1... days before */
};

struct profile {
    const struct profile_series *series;
    enum profile_kind kind;
    int lags[PROFILE_LAGS], lag_count;
    double coefficients[PROFILE_LAGS];
    double *departures; /* the caller's [length] */
};

/* Sets `noise` and fills in `likeness`. `work` has room for two weeks. */
void profile_compare_days(struct profile_series *series, double *work);

/* The caller has set the series, the kind and the room for the departures. */
void profile_fit(struct profile *profile);

/* Forecasts the `horizon` values from time `origin` on, from those before it. `work` has room for
 * 2 * (origin + horizon) values. Returns the forecasts, which lie in `work`. */
const double *profile_forecast(const struct profile *profile, int origin, int horizon,
                               double *work);

#endif
