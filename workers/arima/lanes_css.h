/* The conditional sum of squares. The four factors are applied one after another, so a value costs
 * p + q + sp + sq operations however long the season is. */
#ifndef ARIMA_LANES_CSS_H
#define ARIMA_LANES_CSS_H

#include "arima/lanes_model.h"

/* `p` is a constant where this is inlined, so the recent values stay in registers. */
LANES_INLINE void apply_ar_of_order(const arima_objective *objective, const factors *m, int p,
                                    lanes *out)
{
    const double *w = objective->series->w;
    const int n = objective->series->length - objective->series->lags;
    const int sp = objective->order.sp, period = objective->order.period;
    const int one_season = sp > 0 ? period : n, two_seasons = sp > 1 ? 2 * period : n;
    const lanes mean = m->mean;
    lanes phi[ARIMA_MAX_ORDER], recent[ARIMA_MAX_ORDER + 1];
#pragma GCC unroll 5
    for (int j = 0; j < p; j++) {
        phi[j] = m->ar[j];
        recent[j + 1] = splat(0);
    }
    for (int t = 0; t < n; t++) {
        lanes value = w[t] - mean;
        if (t >= one_season)
            value -= m->sar[0] * (w[t - period] - mean);
        if (t >= two_seasons)
            value -= m->sar[1] * (w[t - 2 * period] - mean);
        recent[0] = value;
#pragma GCC unroll 5
        for (int j = p; j > 0; j--) {
            value -= phi[j - 1] * recent[j];
            recent[j] = recent[j - 1];
        }
        out[t] = value;
    }
}

/* Applies both AR factors to the differenced series less its mean, with zeros before its start. */
LANES_FUNCTION void apply_ar(const arima_objective *objective, const factors *m, lanes *out)
{
    switch (objective->order.p) {
    case 0:
        apply_ar_of_order(objective, m, 0, out);
        break;
    case 1:
        apply_ar_of_order(objective, m, 1, out);
        break;
    case 2:
        apply_ar_of_order(objective, m, 2, out);
        break;
    case 3:
        apply_ar_of_order(objective, m, 3, out);
        break;
    case 4:
        apply_ar_of_order(objective, m, 4, out);
        break;
    default:
        apply_ar_of_order(objective, m, ARIMA_MAX_ORDER, out);
    }
}

/* Inverts both MA factors on x[0..n), which is lost, and returns the sum of squares. The plain
 * factor is padded with zeros to the constant order `q`. */
LANES_INLINE lanes ma_squares_of_order(const arima_order *order, const factors *m, int q, lanes *x,
                                       int n)
{
    const int period = order->period;
    const int one_season = order->sq > 0 ? period : n, two_seasons = order->sq > 1 ? 2 * period : n;
    lanes theta[ARIMA_MAX_ORDER], recent[ARIMA_MAX_ORDER + 1], squares = splat(0);
#pragma GCC unroll 5
    for (int j = 0; j < q; j++) {
        theta[j] = j < order->q ? m->ma[j] : splat(0);
        recent[j + 1] = splat(0);
    }
    for (int t = 0; t < n; t++) {
        lanes value = x[t];
        if (t >= two_seasons)
            value -= m->sma[1] * x[t - 2 * period];
        if (t >= one_season) {
            value -= m->sma[0] * x[t - period];
            x[t] = value;
        }
#pragma GCC unroll 5
        for (int j = q; j > 0; j--) {
            value -= theta[j - 1] * recent[j];
            recent[j] = j > 1 ? recent[j - 1] : value;
        }
        squares += value * value;
    }
    return squares;
}

/* As in R, a gap spoils each residual within the AR polynomial's reach of it, and with a moving
 * average every later one too. */
LANES_INLINE lanes mean_square_between_gaps(const double *w, const lanes *x, int n, int reach)
{
    lanes squares = splat(0);
    int count = 0;
    for (int t = 0, run = 0; t < n; t++) {
        run = isnan(w[t]) ? 0 : run + 1;
        if (run > reach) {
            squares += x[t] * x[t];
            count++;
        }
    }
    return squares / (double)count;
}

LANES_FUNCTION lanes css_objective(const arima_objective *objective, const factors *m)
{
    const arima_series *series = objective->series;
    const arima_order *order = &objective->order;
    const int skip = arima_ar_degree(order);
    int n = series->length - series->lags;
    lanes *x = (lanes *)objective->scratch;
    apply_ar(objective, m, x);
    if (arima_series_has_gaps(series)) {
        if (arima_ma_degree(order) == 0)
            return 0.5 * lanes_log(mean_square_between_gaps(series->w, x, n, skip));
        for (int t = 0; t < n; t++)
            if (isnan(series->w[t]))
                n = t;
    }
    n -= skip;
    if (n <= 0)
        return splat(NAN);
    const lanes squares = order->q == 0   ? ma_squares_of_order(order, m, 0, x + skip, n)
                          : order->q <= 2 ? ma_squares_of_order(order, m, 2, x + skip, n)
                                          : ma_squares_of_order(order, m, 5, x + skip, n);
    return 0.5 * lanes_log(squares * (1.0 / n));
}

#endif
