/* The conditional sum of squares. The four factors are applied one after another, so a value costs
 * p + q + sp + sq operations however long the season is. */
#ifndef ARIMA_LANES_CSS_H
#define ARIMA_LANES_CSS_H

#include "models/arima/lanes_model.h"

/* Calls f(order, ...) with the order as a constant, so that f is compiled for each. */
#define WITH_CONSTANT_ORDER(order, f, ...)                                                         \
    ((order) == 0   ? f(0, __VA_ARGS__)                                                            \
     : (order) == 1 ? f(1, __VA_ARGS__)                                                            \
     : (order) == 2 ? f(2, __VA_ARGS__)                                                            \
     : (order) == 3 ? f(3, __VA_ARGS__)                                                            \
     : (order) == 4 ? f(4, __VA_ARGS__)                                                            \
                    : f(ARIMA_MAX_ORDER, __VA_ARGS__))

/* A plain factor and the values that it reaches back to. Its order is a constant wherever these
 * functions are inlined, so all of this stays in registers. */
typedef struct {
    lanes coefficients[ARIMA_MAX_ORDER], recent[ARIMA_MAX_ORDER + 1];
} window;

LANES_INLINE void window_start(window *w, const lanes *coefficients, int order)
{
#pragma GCC unroll 5
    for (int j = 0; j < order; j++) {
        w->coefficients[j] = coefficients[j];
        w->recent[j + 1] = splat(0);
    }
}

/* Subtracts the weighted recent values, the newest last, and remembers the input or the result. */
LANES_INLINE lanes window_step(window *w, int order, lanes input, bool recursive)
{
    lanes value = input;
#pragma GCC unroll 5
    for (int j = order; j > 0; j--) {
        value -= w->coefficients[j - 1] * w->recent[j];
        w->recent[j] = j > 1 ? w->recent[j - 1] : recursive ? value : input;
    }
    return value;
}

LANES_INLINE void apply_ar_of_order(int p, const arima_objective *objective, const factors *m,
                                    const lanes *w, lanes *out)
{
    const int n = objective->series->length - objective->series->lags;
    const int sp = objective->order.sp, period = objective->order.period;
    const int one_season = sp > 0 ? int_min(period, n) : n;
    const int two_seasons = sp > 1 ? int_min(2 * period, n) : n;
    const lanes first = sp > 0 ? m->sar[0] : splat(0), second = sp > 1 ? m->sar[1] : splat(0);
    window plain;
    window_start(&plain, m->ar, p);
    int t = 0;
    for (; t < one_season; t++)
        out[t] = window_step(&plain, p, w[t], false);
    for (; t < two_seasons; t++)
        out[t] = window_step(&plain, p, w[t] - first * w[t - period], false);
    for (; t < n; t++) {
        const lanes past = first * w[t - period] + second * w[t - 2 * period];
        out[t] = window_step(&plain, p, w[t] - past, false);
    }
}

/* Applies both AR factors to the differenced series less its mean, with zeros before its start.
 * `out` has room for twice as many values as it gets. */
LANES_FUNCTION void apply_ar(const arima_objective *objective, const factors *m, lanes *out)
{
    lanes *w = out + objective->series->length - objective->series->lags;
    centre_series(objective->series, m, w);
    WITH_CONSTANT_ORDER(objective->order.p, apply_ar_of_order, objective, m, w, out);
}

LANES_INLINE lanes ma_squares_of_order(int q, const arima_order *order, const factors *m, lanes *x,
                                       int n)
{
    const int sq = order->sq, period = order->period;
    const int one_season = sq > 0 ? int_min(period, n) : n;
    const int two_seasons = sq > 1 ? int_min(2 * period, n) : n;
    const lanes first = sq > 0 ? m->sma[0] : splat(0), second = sq > 1 ? m->sma[1] : splat(0);
    lanes squares = splat(0);
    window plain;
    window_start(&plain, m->ma, q);
    int t = 0;
    for (; t < one_season; t++)
        squares += square(window_step(&plain, q, x[t], true));
    for (; t < two_seasons; t++) {
        x[t] -= first * x[t - period];
        squares += square(window_step(&plain, q, x[t], true));
    }
    for (; t < n; t++) {
        x[t] = x[t] - second * x[t - 2 * period] - first * x[t - period];
        squares += square(window_step(&plain, q, x[t], true));
    }
    return squares;
}

/* Inverts both MA factors on x[0..n), which is lost, and returns the sum of squares. */
LANES_FUNCTION lanes ma_squares(const arima_order *order, const factors *m, lanes *x, int n)
{
    return WITH_CONSTANT_ORDER(order->q, ma_squares_of_order, order, m, x, n);
}

/* Without seasonal terms, one pass does it all. Each residual waits for the one before, so they are
 * taken in pairs, the second written in terms of the residuals before the first. */
LANES_INLINE lanes plain_squares_of_order(int q, const factors *m, int p, const lanes *w, int n)
{
    lanes squares = splat(0), ahead[ARIMA_MAX_ORDER];
    window ar, ma;
    window_start(&ar, m->ar, p);
    window_start(&ma, m->ma, q);
#pragma GCC unroll 5
    for (int j = 0; j < q; j++)
        ahead[j] = (j + 1 < q ? m->ma[j + 1] : splat(0)) - m->ma[0] * m->ma[j];
    int t = 0;
    for (; t < p; t++)
        window_step(&ar, p, w[t], false);
    for (; t + 1 < n; t += 2) {
        const lanes input = window_step(&ar, p, w[t], false);
        lanes second = window_step(&ar, p, w[t + 1], false);
        if (q > 0)
            second -= ma.coefficients[0] * input;
#pragma GCC unroll 5
        for (int j = q; j > 0; j--)
            second -= ahead[j - 1] * ma.recent[j];
        squares += square(window_step(&ma, q, input, true)) + square(second);
        window_step(&ma, q, second, false);
    }
    if (t < n)
        squares += square(window_step(&ma, q, window_step(&ar, p, w[t], false), true));
    return squares;
}

LANES_INLINE lanes plain_squares_of_ar_order(int p, const factors *m, int q, const lanes *w, int n)
{
    return WITH_CONSTANT_ORDER(q, plain_squares_of_order, m, p, w, n);
}

LANES_FUNCTION lanes plain_squares(const factors *m, int p, int q, const lanes *w, int n)
{
    return WITH_CONSTANT_ORDER(p, plain_squares_of_ar_order, m, q, w, n);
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
            squares += square(x[t]);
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
    if (arima_series_has_gaps(series)) {
        if (arima_ma_degree(order) == 0) {
            apply_ar(objective, m, x);
            return 0.5 * lanes_log(mean_square_between_gaps(series->w, x, n, skip));
        }
        for (int t = 0; t < n; t++)
            if (isnan(series->w[t]))
                n = t;
    }
    if (n <= skip)
        return splat(NAN);
    const double share = 1.0 / (n - skip);
    if (order->sp + order->sq == 0) {
        centre_series(series, m, x);
        return 0.5 * lanes_log(plain_squares(m, order->p, order->q, x, n) * share);
    }
    apply_ar(objective, m, x);
    return 0.5 * lanes_log(ma_squares(order, m, x + skip, n - skip) * share);
}

#endif
