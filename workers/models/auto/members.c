/* ETS and ARIMA model a short season themselves. The other members get the series without it, and
 * none sees a long season or a second one. They work on different scales, since it is seldom clear
 * whether a series grows by amounts or by shares. */
#include "models/auto/members.h"

#include "models/arima/arima_predict.h"
#include "models/auto/adjustment.h"
#include "models/auto/drift.h"
#include "models/numeric/box_cox.h"
#include "models/numeric/elementary.h"
#include "models/numeric/statistics.h"
#include "models/numeric/stl.h"
#include "models/smoothing/form.h"
#include "models/smoothing/smoothing.h"
#include "models/theta/theta.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPIKE_LIMIT 5 /* in mean absolute changes */

enum {
    RECENT_VALUES = 600, /* or four horizons: older values cost time and tell little */
    MAX_MEDIAN_WINDOW = 13,
    ARIMA_LEVEL = 10, /* in standard deviations; see arima_member() */
};

/* A series that some members get, and the seasons that were taken out of it. */
struct view {
    struct problem problem;
    double *y;
    struct seasons seasons;
    double doubt; /* a last value that was cut back may yet be a new level */
};

/* From a prediction of the Box-Cox transform, to first order in the spread. */
static void undo_transform(double lambda, int horizon, struct prediction *prediction)
{
    for (int h = 0; h < horizon; h++) {
        prediction->mean[h] = fmax(box_cox_inverse(prediction->mean[h], lambda), 0);
        prediction->spread[h] *= portable_pow(prediction->mean[h], 1 - lambda);
    }
}

/* ARIMA follows R in depending on the unit and on how far the values are from zero, so it gets them
 * in a standard form. */
static void arima_member(struct problem problem, bool positive, double *z,
                         struct prediction *prediction)
{
    const int n = problem.length;
    for (int t = 0; t < n; t++)
        z[t] = positive ? 2 * (sqrt(problem.y[t]) - 1) : problem.y[t];
    const double deviation = sqrt(squares_of_present(z, n) / n),
                 unit = deviation > 0 ? deviation : 1;
    const double origin = mean_of_present(z, n) - ARIMA_LEVEL * unit;
    for (int t = 0; t < n; t++)
        z[t] = (z[t] - origin) / unit;
    problem.y = z;
    struct error ignored;
    if (!arima_predict(&problem, prediction, &ignored))
        return;
    for (int h = 0; h < problem.horizon; h++) {
        prediction->mean[h] = origin + unit * prediction->mean[h];
        prediction->spread[h] *= unit;
    }
    if (positive)
        undo_transform(0.5, problem.horizon, prediction);
}

static bool half_drift_member(struct problem problem, bool positive, double *z,
                              struct prediction *prediction, struct error *error)
{
    for (int t = 0; t < problem.length; t++)
        z[t] = positive ? portable_log(problem.y[t]) : problem.y[t];
    problem.y = z;
    const bool ok = half_drift_predict(&problem, prediction, error);
    if (ok && positive)
        undo_transform(0, problem.horizon, prediction);
    return ok;
}

/* Points the view's problem at its recent values, from one that is present. */
static void keep_recent(const struct problem *whole, int season, struct view *view)
{
    const int first =
        first_of_last(whole->y, whole->length, int_max(RECENT_VALUES, 4 * whole->horizon));
    view->problem = (struct problem){
        .y = view->y + first,
        .length = whole->length - first,
        .horizon = whole->horizon,
        .seasons = {season},
        .season_count = season > 1,
        .widest_path = whole->widest_path,
    };
}

/* Cuts back each value that stands far from the median of itself and two neighbours, or the models
 * would take a spike at the end for the start of a trend. A step in the level stays. */
static void clip_spikes(double *y, int n)
{
    double limit = 0;
    for (int t = 1; t < n; t++)
        limit += SPIKE_LIMIT * fabs(y[t] - y[t - 1]) / (n - 1);
    for (int t = 1; t < n; t++) {
        const double other = y[t < n - 1 ? t + 1 : t - 1];
        y[t] = clamp(y[t], fmin(y[t - 1], other) - limit, fmax(y[t - 1], other) + limit);
    }
}

/* The season that ETS and ARIMA model themselves, or 1. */
static int own_season(const struct problem *problem)
{
    return problem->seasons[0] <= ETS_MAX_PERIOD ? problem->seasons[0] : 1;
}

/* The views' effects start as zeros. */
static bool make_views(const struct problem *problem, bool positive, struct view *seasonal,
                       struct view *plain)
{
    const int n = problem->length, horizon = problem->horizon, m = problem->seasons[0];
    const int own = own_season(problem);
    if (!stl_fill_gaps(problem->y, n, m, plain->y))
        return false;
    const double least = least_of_present(problem->y, n);
    for (int t = 0; positive && t < n; t++)
        plain->y[t] = fmax(plain->y[t], least);
    if (!take_out_season(plain->y, n, horizon, own, positive, &plain->seasons))
        return false;
    for (int i = own > 1; i < problem->season_count; i++)
        if (!take_out_season(plain->y, n, horizon, problem->seasons[i], positive,
                             &seasonal->seasons))
            return false;
    for (int t = 0; t < n + horizon; t++)
        plain->seasons.effect[t] += seasonal->seasons.effect[t];
    const double last = plain->y[n - 1];
    clip_spikes(plain->y, n);
    plain->doubt = (last - plain->y[n - 1]) / 2;
    for (int t = 0; t < n; t++) {
        const double season = plain->seasons.effect[t] - seasonal->seasons.effect[t];
        seasonal->y[t] = isnan(problem->y[t]) ? NAN
                         : positive           ? plain->y[t] * portable_exp(season)
                                              : plain->y[t] + season;
    }
    keep_recent(problem, own, seasonal);
    keep_recent(problem, 1, plain);
    return true;
}

/* A positive series falls by shares: a forecast of 20% less becomes 1 / 1.2 of the level, so no
 * line runs through zero. */
static void soften_fall(double level, const double *season, int horizon, double *mean)
{
    for (int h = 0; h < horizon; h++) {
        const double steady = level * portable_exp(season[h]);
        mean[h] = mean[h] < steady ? steady * steady / (2 * steady - mean[h]) : mean[h];
    }
}

void members_describe_seasons(const struct problem *problem, struct prediction *prediction)
{
    for (int i = own_season(problem) > 1; i < problem->season_count; i++)
        if (shows_season(problem->length, problem->seasons[i]))
            prediction_describe(prediction, ", with season[%d]", problem->seasons[i]);
}

bool members_predict(const struct problem *problem, bool with_arima,
                     struct prediction members[MEMBER_COUNT], struct error *error)
{
    enum { ETS, ARIMA, THETA, HALF_DRIFT, MEDIAN_DRIFT };
    const size_t room = (size_t)problem->length + (size_t)problem->horizon;
    const bool positive = suits_logarithms(problem->y, problem->length);
    double *work = calloc(5 * room, sizeof *work);
    if (!work)
        return error_memory(error);
    struct view seasonal = {.y = work + room, .seasons.effect = work + 2 * room};
    struct view plain = {.y = work + 3 * room, .seasons.effect = work + 4 * room};
    const int window =
        int_min(int_min(problem->seasons[0], MAX_MEDIAN_WINDOW), problem->length / 2);
    const bool ok = (make_views(problem, positive, &seasonal, &plain) || error_memory(error)) &&
                    smoothing_average_predict(&seasonal.problem, &members[ETS], error) &&
                    theta_predict(&plain.problem, &members[THETA], error) &&
                    half_drift_member(plain.problem, positive, work, &members[HALF_DRIFT], error) &&
                    median_drift_predict(&plain.problem, window, &members[MEDIAN_DRIFT], error);
    for (int h = 0; h < problem->horizon; h++)
        members[ARIMA].mean[h] = members[ARIMA].spread[h] = NAN;
    if (ok && with_arima)
        arima_member(seasonal.problem, positive, work, &members[ARIMA]);
    const double level = ok && problem->horizon ? members[HALF_DRIFT].mean[0] : 0;
    for (int i = 0; ok && i < MEMBER_COUNT; i++) {
        restore_effect((i < THETA ? seasonal : plain).seasons.effect + problem->length,
                       problem->horizon, positive, &members[i]);
        for (int h = 0; h < problem->horizon; h++) {
            const double size = positive ? members[i].mean[h] : 1, spread = members[i].spread[h];
            members[i].spread[h] = sqrt(spread * spread + plain.doubt * plain.doubt +
                                        size * size * seasonal.seasons.variance);
        }
        if (positive)
            soften_fall(level, plain.seasons.effect + problem->length, problem->horizon,
                        members[i].mean);
    }
    snprintf(members[HALF_DRIFT].text, MODEL_TEXT_SIZE, "half drift");
    snprintf(members[MEDIAN_DRIFT].text, MODEL_TEXT_SIZE, "median drift");
    free(work);
    return ok;
}
