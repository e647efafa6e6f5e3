/* The full Kalman filter on the undifferenced series, for gaps and for the chosen model's state.
 *
 * Of the past values that differencing reaches back to, only those that are missing or precede the
 * series are uncertain. Only these "unknowns" have covariances, so most steps cost no more than the
 * ARMA part. */
#ifndef ARIMA_LANES_FILTER_H
#define ARIMA_LANES_FILTER_H

#include "models/arima/lanes_model.h"

typedef struct {
    const arima_series *series;
    int size;           /* of the ARMA state, whose vectors and rows end with an extra zero */
    int unknowns;       /* at most series->lags */
    int *time;          /* of each unknown */
    lanes *phi, *theta; /* as in arima_state */
    lanes *level;       /* by time from -lags: the value less the constant, or its estimate */
    lanes *mean;        /* of the ARMA state */
    lanes *arma;        /* covariances: within the ARMA state (upper triangle), */
    lanes *cross;       /* of each unknown with that state, */
    lanes *among;       /* and among the unknowns */
    lanes *with_arma, *with_unknown; /* covariances with the value being predicted */
    lanes *work;
} filter;

LANES_INLINE lanes *arma_row(const filter *f, int i)
{
    return f->arma + i * (f->size + 1);
}

LANES_INLINE lanes *cross_row(const filter *f, int u)
{
    return f->cross + u * (f->size + 1);
}

LANES_INLINE lanes *unknown_row(const filter *f, int u)
{
    return f->among + u * f->series->lags;
}

LANES_INLINE void clear(lanes *x, int n)
{
    for (int i = 0; i < n; i++)
        x[i] = splat(0);
}

/* Applies T P T' + theta theta' to the ARMA covariance, given its first row. Going down the rows,
 * that is one step in time. Going up, each row uses the new one below it, which solves for the
 * stationary covariance. */
LANES_INLINE void propagate_row(const filter *f, const lanes *first, int i)
{
    const lanes *below = arma_row(f, i + 1);
    const lanes phi = f->phi[i], theta = f->theta[i], head = first[i + 1] + phi * first[0];
    lanes *row = arma_row(f, i);
    for (int j = i; j < f->size; j++)
        row[j] = below[j + 1] + theta * f->theta[j] + (phi * first[j + 1] + head * f->phi[j]);
}

LANES_INLINE void filter_start(filter *f, const arima_objective *objective, const factors *m)
{
    const arima_series *series = objective->series;
    const arima_order *order = &objective->order;
    const int r = arima_state_size(order), lags = series->lags;
    lanes *scratch = (lanes *)objective->scratch;
    *f = (filter){.series = series, .size = r, .unknowns = lags};
    f->time = (int *)take(&scratch, lags);
    f->phi = take(&scratch, r + 1);
    f->theta = take(&scratch, r + 1);
    f->work = take(&scratch, r + 1);
    f->with_unknown = take(&scratch, lags);
    f->with_arma = take(&scratch, r + 1);
    f->mean = take(&scratch, r + 1);
    f->arma = take(&scratch, (r + 1) * (r + 1));
    f->cross = take(&scratch, lags * (r + 1));
    f->among = take(&scratch, lags * lags);
    f->level = scratch + lags;

    stationary_row(order, m, r + 1, f->phi, f->work, f->mean);
    multiply_out(m->ma, order->q, m->sma, order->sq, order->period, 1, f->theta, r + 1);
    for (int i = 0; i < r; i++)
        f->phi[i] = -f->phi[i + 1];
    clear(f->with_arma, (int)(f->level - f->with_arma));
    for (int i = r - 1; i >= 0; i--)
        propagate_row(f, f->work, i);
    for (int u = 0; u < lags; u++) {
        f->time[u] = -1 - u;
        unknown_row(f, u)[u] = splat(ARIMA_PRIOR_VARIANCE);
    }
}

/* Predicts the value at time t. Sets its covariances, and returns its variance. */
LANES_INLINE lanes predict(const filter *f, int t, lanes *prediction)
{
    const double *delta = f->series->delta;
    *prediction = f->mean[0];
    for (int j = 0; j < f->series->lags; j++)
        if (delta[j] != 0)
            *prediction += delta[j] * f->level[t - 1 - j];
    for (int i = 0; i < f->size; i++)
        f->with_arma[i] = f->arma[i];
    for (int u = 0; u < f->unknowns; u++)
        f->with_unknown[u] = cross_row(f, u)[0];
    for (int u = 0; u < f->unknowns; u++) {
        const double weight = delta[t - 1 - f->time[u]];
        if (weight == 0)
            continue;
        for (int i = 0; i < f->size; i++)
            f->with_arma[i] += weight * cross_row(f, u)[i];
        for (int v = 0; v < f->unknowns; v++)
            f->with_unknown[v] += weight * unknown_row(f, u)[v];
    }
    lanes variance = f->with_arma[0];
    for (int u = 0; u < f->unknowns; u++)
        variance += delta[t - 1 - f->time[u]] * f->with_unknown[u];
    return variance;
}

LANES_INLINE void subtract_multiple(lanes *x, lanes k, const lanes *y, int from, int to)
{
    for (int i = from; i < to; i++)
        x[i] -= k * y[i];
}

/* Conditions everything but the ARMA covariance on an observed value. */
LANES_INLINE void observe(const filter *f, lanes error, lanes inverse)
{
    subtract_multiple(f->mean, -error * inverse, f->with_arma, 0, f->size);
    for (int u = 0; u < f->unknowns; u++) {
        const lanes k = f->with_unknown[u] * inverse;
        f->level[f->time[u]] += k * error;
        subtract_multiple(cross_row(f, u), k, f->with_arma, 0, f->size);
        for (int v = 0; v <= u; v++) {
            unknown_row(f, u)[v] -= k * f->with_unknown[v];
            unknown_row(f, v)[u] = unknown_row(f, u)[v];
        }
    }
}

LANES_INLINE void observe_arma(const filter *f, lanes inverse)
{
    for (int i = 0; i < f->size; i++)
        subtract_multiple(arma_row(f, i), f->with_arma[i] * inverse, f->with_arma, i, f->size);
}

/* observe_arma() and the step in time as one pass, for when no unknown took part in the value.
 * The first element of the state is then known exactly, so phi has no effect. */
LANES_INLINE void observe_and_advance_arma(const filter *f, lanes inverse)
{
    for (int i = 0; i < f->size; i++) {
        const lanes k = f->with_arma[i + 1] * inverse, theta = f->theta[i];
        const lanes *below = arma_row(f, i + 1);
        lanes *row = arma_row(f, i);
        for (int j = i; j < f->size; j++)
            row[j] = below[j + 1] - k * f->with_arma[j + 1] + theta * f->theta[j];
    }
}

LANES_INLINE void advance_arma(const filter *f)
{
    for (int i = 0; i <= f->size; i++)
        f->work[i] = f->arma[i];
    for (int i = 0; i < f->size; i++)
        propagate_row(f, f->work, i);
}

LANES_INLINE void advance_vector(const filter *f, lanes *x)
{
    const lanes head = x[0];
    for (int i = 0; i < f->size; i++)
        x[i] = x[i + 1] + f->phi[i] * head;
}

LANES_INLINE bool depends_on_unknown(const filter *f, int t)
{
    for (int u = 0; u < f->unknowns; u++)
        if (f->series->delta[t - 1 - f->time[u]] != 0)
            return true;
    return false;
}

/* Puts an unknown in place u, given its covariances. */
LANES_INLINE void place_unknown(filter *f, int u, int time, const lanes *with_arma,
                                const lanes *with_unknown, lanes variance)
{
    f->time[u] = time;
    for (int i = 0; i < f->size; i++)
        cross_row(f, u)[i] = with_arma[i];
    for (int v = 0; v < f->unknowns; v++)
        unknown_row(f, u)[v] = unknown_row(f, v)[u] = with_unknown[v];
    unknown_row(f, u)[u] = variance;
}

/* After time t, drops the unknown that differencing no longer reaches, and adds the value at t if
 * it is missing. */
LANES_INLINE void renew_unknowns(filter *f, int t, lanes variance)
{
    int u = 0;
    while (u < f->unknowns && f->time[u] != t - f->series->lags)
        u++;
    if (isnan(f->series->y[t]) && f->series->lags > 0) {
        place_unknown(f, u, t, f->with_arma, f->with_unknown, variance);
        f->unknowns = int_max(f->unknowns, u + 1);
    } else if (u < f->unknowns) {
        const int last = --f->unknowns;
        place_unknown(f, u, f->time[last], cross_row(f, last), unknown_row(f, last),
                      unknown_row(f, last)[last]);
    }
}

/* Leaves `f` filtered at the last time. `residuals`, unless NULL, receives the first lane's. */
LANES_FUNCTION lanes filtered_objective(const arima_objective *objective, const factors *m,
                                        filter *f, double *residuals)
{
    const arima_series *series = objective->series;
    const lanes constant = m->mean * arima_series_constant_scale(series);
    tally sums = tally_new();
    filter_start(f, objective, m);
    for (int t = 0; t < series->length; t++) {
        const bool missing = isnan(series->y[t]), last = t == series->length - 1;
        const bool plain = !missing && !last && !depends_on_unknown(f, t);
        const double time = series->lags ? series->skipped + t + 1 : 1;
        lanes prediction;
        const lanes variance = predict(f, t, &prediction), inverse = 1 / variance;
        const lanes effect = m->regression
                                 ? regression_at(m, m->regression->levels, series->length, t)
                                 : constant * time;
        const lanes value = series->y[t] - effect, error = value - prediction;
        f->level[t] = missing ? prediction : value;
        if (residuals)
            residuals[t] = error[0] * sqrt(inverse[0]);
        if (!missing) {
            tally_add(&sums, error * error * inverse, variance);
            tally_rescale(&sums);
            observe(f, error, inverse);
            if (plain)
                observe_and_advance_arma(f, inverse);
            else
                observe_arma(f, inverse);
        }
        if (last)
            break;
        if (!plain)
            advance_arma(f);
        renew_unknowns(f, t, variance);
        advance_vector(f, f->mean);
        for (int u = 0; u < f->unknowns; u++)
            advance_vector(f, cross_row(f, u));
    }
    return tally_objective(&sums);
}

#endif
