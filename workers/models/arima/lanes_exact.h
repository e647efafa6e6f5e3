/* The exact likelihood of a differenced series without gaps, by the Chandrasekhar recursions (Morf,
 * Sidhu and Kailath 1974; Mélard 1984). Once the AR polynomial has been applied to the data, it
 * drops out of them. With F the one-step variance, v the error and k = change[0] / F, a step is
 *
 *     state[i]  = state[i+1]  + gain[i] v / F
 *     change[i] = change[i+1] - k gain[i]
 *     gain[i]   = gain[i]     - k change[i+1]
 *     F         = F           - k change[0]
 *
 * The vectors lose an element a step until they are only as long as the moving average. */
#ifndef ARIMA_LANES_EXACT_H
#define ARIMA_LANES_EXACT_H

#include "models/arima/lanes_css.h"

typedef struct {
    lanes *restrict state, *restrict change, *restrict gain;
} recursions;

/* Starts the state where R's finite prior leaves it; see weigh_prior() in series.c. */
LANES_INLINE void start_state(const arima_series *series, const lanes *ar, const recursions *r,
                              int width)
{
    for (int t = 0; t < series->lags; t++) {
        const lanes head = r->state[0], weight = splat(series->prior[t]);
        for (int i = 0; i < width; i++)
            r->state[i] = r->state[i + 1] - ar[i + 1] * head + weight * r->change[i];
    }
}

/* `change` dies away geometrically, and subnormal numbers are slow on many processors. */
LANES_INLINE void flush_tiny(lanes *x, int n)
{
    for (int i = 0; i < n; i++)
        x[i] = choose(less(square(x[i]), splat(1e-60)), splat(0), x[i]);
}

/* Takes two steps in one pass, which halves the stores and lets both divisions start together.
 * Returns the next variance. */
LANES_INLINE lanes step_twice(const recursions *r, int width, lanes variance, const lanes *x,
                              tally *sums)
{
    lanes *restrict state = r->state, *restrict change = r->change, *restrict gain = r->gain;
    const lanes head = change[0];
    const lanes inverse = 1 / variance, joint = 1 / ((variance - head) * (variance + head));
    const lanes k1 = head * inverse, k2 = (variance * change[1] - head * gain[0]) * joint;
    const lanes error1 = x[0] - state[0], scaled1 = error1 * inverse;
    const lanes error2 = (x[1] - state[1]) - gain[0] * scaled1;
    const lanes scaled2 = error2 * (variance * joint);
    const lanes between = variance - k1 * head, next = between - k2 * (change[1] - k1 * gain[0]);
    tally_add(sums, error1 * scaled1, variance);
    tally_add(sums, error2 * scaled2, between);

    lanes gain1 = gain[0] - k1 * change[1];
    for (int i = 0; i < width; i++) {
        const lanes old_gain = gain[i + 1], old_change = change[i + 2];
        const lanes change1 = old_change - k1 * old_gain;
        state[i] = state[i + 2] + scaled1 * old_gain + scaled2 * gain1;
        change[i] = change1 - k2 * gain1;
        gain[i] = gain1 - k2 * change1;
        gain1 = old_gain - k1 * old_change;
    }
    return next;
}

LANES_FUNCTION lanes exact_objective(const arima_objective *objective, const factors *m)
{
    const arima_series *series = objective->series;
    const int n = series->length - series->lags;
    const int p = arima_ar_degree(&objective->order), q = arima_ma_degree(&objective->order);
    const int size = int_max(p, q) + 2;
    lanes *scratch = (lanes *)objective->scratch;
    lanes *x = take(&scratch, 2 * n), *ar = take(&scratch, size), *first = take(&scratch, size);
    const recursions r = {take(&scratch, size), take(&scratch, size), first + 1};

    stationary_row(&objective->order, m, size, ar, first, r.state);
    apply_ar(objective, m, x);
    lanes variance = first[0];
    for (int i = 0; i < size; i++) {
        r.state[i] = splat(0);
        r.change[i] = i + 1 < size ? first[i + 1] - ar[i + 1] * variance : splat(0);
    }
    start_state(series, ar, &r, size - 2);

    tally sums = tally_new();
    int t = 0;
    for (; t + 1 < n && (q > 0 || t < p); t += 2) {
        const int width = int_max(q, p - t);
        variance = step_twice(&r, width, variance, x + t, &sums);
        if ((t + 2) % TALLY_RUN == 0) {
            tally_rescale(&sums);
            flush_tiny(r.change, width);
        }
    }
    if (q == 0 && t >= p) {
        /* From here a pure autoregression predicts with unit variance. */
        sums.count += (double)(n - t);
        for (; t < n; t++)
            sums.squares += square(x[t]);
    } else if (t < n) {
        const lanes error = x[t] - r.state[0];
        tally_add(&sums, error * error / variance, variance);
    }
    return tally_objective(&sums);
}

#endif
