#include "models/smoothing/optimise.h"

#include "models/numeric/elementary.h"
#include "models/numeric/linear.h"
#include "models/numeric/roots.h"

#include <math.h>
#include <string.h>

#define TOLERANCE 1e-5     /* in AICc */
#define EXACT_FIT 1e-24    /* a mean square that is only rounding error */
#define LEAST_DAMPING 1e-9 /* of Levenberg and Marquardt, as a share of the diagonal */
#define HOPE 3             /* a fit may yet gain this many times what its last step did */

enum { MAX_ITERATIONS = 60 };

/* Whether old values fade from the forecasts (Hyndman, Akram and Archibald 2008). Inside the box,
 * only a model with both a trend and a season can fail. */
static bool is_admissible(const struct ets_form *form, const double *point)
{
    if (!form->trend || !form->season)
        return true;
    const struct ets_weights w = ets_weights_of(form, point);
    const int m = form->period;
    double x[ETS_MAX_PERIOD + 1] = {0};
    for (int i = 0; i < m; i++)
        x[i] = w.phi * (w.alpha - w.beta) - w.alpha;
    x[0] = w.phi * (1 - w.beta) - w.alpha;
    x[m - 1] += 1 - w.gamma;
    x[m] = w.phi * (w.alpha + w.gamma - 1);
    return roots_step_down(x, m + 1);
}

/* Solves for the step of the parameters that are not held, given that of the others. */
static bool solve_step(ets_products products, int count, const bool *held, double damping,
                       double *step)
{
    double matrix[ETS_MAX_PARAMETERS * ETS_MAX_PARAMETERS], side[ETS_MAX_PARAMETERS];
    int index[ETS_MAX_PARAMETERS], n = 0;
    for (int i = 0; i < count; i++)
        if (!held[i])
            index[n++] = i;
    for (int a = 0; a < n; a++) {
        const int i = index[a];
        for (int b = 0; b <= a; b++)
            matrix[a * n + b] = products[i][index[b]];
        matrix[a * n + a] += damping * (products[i][i] + products[count][count]);
        side[a] = -products[count][i];
        for (int j = 0; j < count; j++)
            if (held[j])
                side[a] -= step[j] * products[int_max(i, j)][int_min(i, j)];
    }
    if (!linear_solve(matrix, n, side))
        return false;
    for (int a = 0; a < n; a++)
        step[index[a]] = side[a];
    return true;
}

/* A parameter is held at a wall of the box if the slope presses it there, or if the step would take
 * it through. The one that would get there first is held first. */
static bool choose_step(ets_products products, const struct ets_layout *at, const double *point,
                        double damping, double *step)
{
    bool held[ETS_MAX_PARAMETERS] = {false};
    for (int i = at->alpha; i < at->count; i++) {
        held[i] = point[i] == (products[at->count][i] > 0 ? 0 : 1);
        step[i] = 0;
    }
    while (solve_step(products, at->count, held, damping, step)) {
        int first = -1;
        double reach = 1;
        for (int i = at->alpha; i < at->count; i++) {
            const double room = step[i] > 0 ? 1 - point[i] : point[i];
            if (!held[i] && room < reach * fabs(step[i])) {
                reach = room / fabs(step[i]);
                first = i;
            }
        }
        if (first < 0)
            return true;
        held[first] = true;
        step[first] = (step[first] > 0) - point[first];
    }
    return false;
}

/* Moves to the best admissible point along the step, if one is below `squares`, and returns the sum
 * of squares there. */
static double search_line(const struct ets_series *series, struct ets_fit *fit, const double *step,
                          double squares)
{
    static const double sizes[ETS_STEPS] = {3, 1.7, 1, 0.7, 0.45, 0.25, 0.1, 0.02};
    const struct ets_layout at = ets_layout_of(&fit->form);
    double tried[ETS_STEPS], point[ETS_MAX_PARAMETERS];
    series->kernel->try_steps(series, &fit->form, fit->point, step, sizes, tried);
    for (;;) {
        int best = -1;
        for (int i = 0; i < ETS_STEPS; i++)
            if (tried[i] < (best < 0 ? squares : tried[best]))
                best = i;
        if (best < 0)
            return squares;
        for (int i = 0; i < at.count; i++) {
            point[i] = fit->point[i] + sizes[best] * step[i];
            point[i] = i < at.alpha ? point[i] : clamp(point[i], 0, 1);
        }
        if (is_admissible(&fit->form, point)) {
            memcpy(fit->point, point, (size_t)at.count * sizeof *point);
            return tried[best];
        }
        tried[best] = INFINITY;
    }
}

static double aicc_of(double squares, int present, int parameters)
{
    const double n = present, k = parameters + 1;
    if (!isfinite(squares))
        return INFINITY;
    return n * portable_log(fmax(squares, n * EXACT_FIT)) + 2 * k * n / fmax(n - k - 1, 1);
}

void ets_optimise(const struct ets_series *series, double worth, struct ets_fit *fit)
{
    const struct ets_layout at = ets_layout_of(&fit->form);
    double damping = LEAST_DAMPING, squares = INFINITY;
    ets_products products;
    bool moved = true;
    fit->aicc = INFINITY;
    if (!is_admissible(&fit->form, fit->point))
        return;
    for (int iteration = 0; iteration < MAX_ITERATIONS && damping < 1e3; iteration++) {
        if (moved) {
            series->kernel->linearise(series, &fit->form, fit->point, products);
            squares = products[at.count][at.count];
        }
        const double before = fit->aicc = aicc_of(squares, series->present, at.count);
        double step[ETS_MAX_PARAMETERS];
        if (!choose_step(products, &at, fit->point, damping, step))
            return;
        squares = search_line(series, fit, step, squares);
        fit->aicc = aicc_of(squares, series->present, at.count);
        const double gain = before - fit->aicc;
        moved = gain > 0;
        if (moved && (gain < TOLERANCE || fit->aicc - HOPE * gain > worth))
            return;
        damping = moved ? LEAST_DAMPING : fmax(100 * damping, 0.1);
    }
}
