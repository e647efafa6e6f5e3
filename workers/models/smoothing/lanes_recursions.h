/* The functions of an ets_kernel. Each kernel_*.c includes this once, for its own vector width. */
#ifndef SMOOTHING_LANES_RECURSIONS_H
#define SMOOTHING_LANES_RECURSIONS_H

#include "models/numeric/lanes.h"
#include "models/smoothing/kernel.h"

#define DIFFERENCE_STEP 0x1p-24

enum {
    MAX_VECTORS = ETS_MAX_POINTS / LANES,
    PRODUCT_RUN = 8,  /* this many forecasts are multiplied before the exponent is taken out */
    ROWS_AT_ONCE = 4, /* of the products, so that the additions need not wait for each other */
};

/* One vector of points, part of the way through the series. */
struct run {
    lanes alpha, beta, gamma, phi, level, slope;
    lanes squares, product, exponent; /* the forecasts' product is product * 2^exponent */
};

LANES_INLINE struct run start_run(const struct ets_form *form, const lanes *x, lanes *seasons)
{
    const struct ets_layout at = ets_layout_of(form);
    const lanes alpha = ETS_ALPHA(x[at.alpha]), zero = splat(0);
    lanes rest = splat(form->season == ETS_MULTIPLICATIVE_SEASON ? form->period : 0);
    for (int i = 0; i < form->period - 1; i++)
        rest -= seasons[i] = x[at.seasons + i];
    seasons[form->period - 1] = rest;
    return (struct run){
        .alpha = alpha,
        .beta = at.beta < 0 ? zero : ETS_BETA(alpha, x[at.beta]),
        .gamma = at.gamma < 0 ? zero : ETS_GAMMA(alpha, x[at.gamma]),
        .phi = at.phi < 0 ? splat(1) : ETS_PHI(x[at.phi]),
        .level = x[0],
        .slope = at.slope < 0 ? zero : x[at.slope],
        .product = splat(1),
    };
}

/* Takes in one value, and returns its error. */
LANES_INLINE lanes observe(struct run *run, lanes *season, double y, bool relative,
                           enum ets_season kind)
{
    const lanes slope = run->phi * run->slope, base = run->level + slope;
    lanes forecast = base, change = y - base, error;
    if (kind == ETS_MULTIPLICATIVE_SEASON) {
        forecast = base * *season;
        change = y / *season - base;
        error = change / base;
        *season += run->gamma * *season * error;
    } else {
        if (kind == ETS_ADDITIVE_SEASON) {
            forecast = base + *season;
            change = (y - *season) - base;
            *season += run->gamma * change;
        }
        error = relative ? change / forecast : change;
    }
    run->level = base + run->alpha * change;
    run->slope = slope + run->beta * change;
    run->squares += error * error;
    if (relative)
        run->product *= forecast;
    return error;
}

LANES_INLINE lanes step_over_gap(struct run *run)
{
    run->slope *= run->phi;
    run->level += run->slope;
    return splat(0);
}

/* A forecast below zero counts by its size, as in forecast::ets(). */
LANES_INLINE void take_out_exponent(struct run *run)
{
    const lanes size = choose(less(run->product, splat(0)), -run->product, run->product);
    lanes exponent;
    run->product = choose(is_positive_normal(size), split_exponent(size, &exponent), splat(NAN));
    run->exponent += exponent;
}

/* The vectors take turns, since each step of one waits for its step before. */
LANES_INLINE void run_form(const struct ets_series *series, struct run *runs, int vectors,
                           lanes seasons[][ETS_MAX_PERIOD], int period, bool relative,
                           enum ets_season kind)
{
    lanes *errors = (lanes *)series->scratch;
    const double *y = series->y;
    for (int t = 0, position = 0, n = series->length; t < n; t++) {
        const double value = y[t];
        for (int v = 0; v < vectors; v++) {
            *errors++ = isnan(value)
                            ? step_over_gap(&runs[v])
                            : observe(&runs[v], &seasons[v][position], value, relative, kind);
            if (relative && (t % PRODUCT_RUN == 0 || t == n - 1))
                take_out_exponent(&runs[v]);
        }
        position = position + 1 < period ? position + 1 : 0;
    }
}

/* Compiles the loop for each form. */
LANES_INLINE void run_any_form(const struct ets_series *series, const struct ets_form *form,
                               struct run *runs, int vectors, lanes seasons[][ETS_MAX_PERIOD])
{
    const int m = form->period;
    if (form->season == ETS_MULTIPLICATIVE_SEASON)
        run_form(series, runs, vectors, seasons, m, true, ETS_MULTIPLICATIVE_SEASON);
    else if (form->season && form->relative_errors)
        run_form(series, runs, vectors, seasons, m, true, ETS_ADDITIVE_SEASON);
    else if (form->season)
        run_form(series, runs, vectors, seasons, m, false, ETS_ADDITIVE_SEASON);
    else if (form->relative_errors)
        run_form(series, runs, vectors, seasons, 1, true, ETS_NO_SEASON);
    else
        run_form(series, runs, vectors, seasons, 1, false, ETS_NO_SEASON);
}

/* Leaves the errors in the scratch memory, time by time. */
LANES_FUNCTION void run_series(const struct ets_series *series, const struct ets_form *form,
                               struct run *runs, int vectors, lanes seasons[][ETS_MAX_PERIOD])
{
    if (vectors > 1) {
        run_any_form(series, form, runs, vectors, seasons);
        return;
    }
    struct run in_registers = *runs;
    run_any_form(series, form, &in_registers, 1, seasons);
    *runs = in_registers;
}

/* What turns an error into a residual. */
LANES_INLINE lanes residual_scale(const struct ets_series *series, const struct ets_form *form,
                                  const struct run *run)
{
    if (!form->relative_errors)
        return splat(1);
    return lanes_exp((lanes_log(run->product) + run->exponent * M_LN2) / (double)series->present);
}

LANES_FUNCTION void try_steps(const struct ets_series *series, const struct ets_form *form,
                              const double *point, const double *direction,
                              const double steps[ETS_STEPS], double squares[ETS_STEPS])
{
    enum { VECTORS = ETS_STEPS / LANES };
    const struct ets_layout at = ets_layout_of(form);
    const lanes zero = splat(0), one = splat(1);
    struct run runs[VECTORS];
    lanes seasons[VECTORS][ETS_MAX_PERIOD], x[ETS_MAX_PARAMETERS];
    for (int v = 0; v < VECTORS; v++) {
        for (int i = 0; i < at.count; i++)
            x[i] = point[i] + load(steps + v * LANES) * direction[i];
        for (int i = at.alpha; i < at.count; i++)
            x[i] = choose(less(x[i], zero), zero, choose(less(one, x[i]), one, x[i]));
        runs[v] = start_run(form, x, seasons[v]);
    }
    run_series(series, form, runs, VECTORS, seasons);
    for (int v = 0; v < VECTORS; v++)
        store(squares + v * LANES,
              runs[v].squares * square(residual_scale(series, form, &runs[v])));
}

/* Lane i of `columns` is column i of X. Writes rows `row` and on of one vector of X'X's columns. */
LANES_INLINE void multiply_columns(const lanes *columns, int length, int vectors, int v, int row,
                                   ets_products products)
{
    lanes sums[ROWS_AT_ONCE] = {0};
    for (int t = 0; t < length; t++, columns += vectors) {
        const double *values = (const double *)columns + row;
#pragma GCC unroll 4
        for (int i = 0; i < ROWS_AT_ONCE && i < LANES; i++)
            sums[i] += values[i] * columns[v];
    }
    for (int i = 0; i < ROWS_AT_ONCE && i < LANES; i++)
        store(products[row + i] + v * LANES, sums[i]);
}

/* Point i is a forward difference in parameter i, and the one after the last is `point` itself. */
LANES_FUNCTION void linearise(const struct ets_series *series, const struct ets_form *form,
                              const double *point, ets_products products)
{
    static const double unit[2 * ETS_MAX_POINTS] = {[ETS_MAX_POINTS] = 1};
    const int count = ets_layout_of(form).count, vectors = count / LANES + 1;
    struct run runs[MAX_VECTORS];
    lanes seasons[MAX_VECTORS][ETS_MAX_PERIOD], x[ETS_MAX_PARAMETERS];
    for (int v = 0; v < vectors; v++) {
        for (int i = 0; i < count; i++)
            x[i] = point[i] + DIFFERENCE_STEP * load(unit + ETS_MAX_POINTS - i + v * LANES);
        runs[v] = start_run(form, x, seasons[v]);
    }
    run_series(series, form, runs, vectors, seasons);

    lanes *columns = (lanes *)series->scratch;
    const double base_scale = residual_scale(series, form, &runs[vectors - 1])[count % LANES];
    for (int v = 0; v < vectors; v++) {
        const lanes scale = residual_scale(series, form, &runs[v]);
        const lane_bits is_base = less(splat(0), load(unit + ETS_MAX_POINTS - count + v * LANES));
        lanes *row = columns;
        for (int t = 0; t < series->length; t++, row += vectors) {
            const lanes base = splat(((const double *)row)[count] * base_scale);
            row[v] = choose(is_base, base, (row[v] * scale - base) * (1 / DIFFERENCE_STEP));
        }
    }
    for (int v = 0; v < vectors; v++)
        for (int row = v * LANES; row <= count; row += LANES < ROWS_AT_ONCE ? LANES : ROWS_AT_ONCE)
            multiply_columns(columns, series->length, vectors, v, row, products);
}

#endif
