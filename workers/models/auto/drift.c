#include "models/auto/drift.h"

#include "models/numeric/elementary.h"
#include "models/numeric/statistics.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIKELIHOOD_POWER 0.7 /* below 1, since no model of the grid is true */
#define FEW_VALUES_ALPHA 0.7
#define FEW_VALUES_DEGREES 4
#define FEW_VALUES_DAMPING 0.9

bool median_drift_predict(const struct problem *problem, int window, struct prediction *prediction,
                          struct error *error)
{
    const double *y = problem->y;
    const int n = problem->length, changes = n - window;
    double *work = malloc((size_t)n * sizeof *work);
    if (!work)
        return error_memory(error);
    for (int t = 0; t < changes; t++)
        work[t] = y[t + window] - y[t];
    const double slope = median_of(work, changes) / window, lag = (window + 1) / 2.0;
    /* The mean stands in for the median in the past errors. */
    double sum = 0, squares = 0;
    for (int t = 0; t < n; t++) {
        const double miss = t < window ? 0 : y[t] - sum / window - slope * lag;
        squares += miss * miss;
        sum += y[t] - (t < window ? 0 : y[t - window]);
    }
    const double level = median_of(memcpy(work, y + changes, (size_t)window * sizeof *y), window);
    for (int h = 0; h < problem->horizon; h++) {
        prediction->mean[h] = level + slope * (lag + h);
        prediction->spread[h] = sqrt(squares / int_max(changes - 1, 1) * (1 + (double)h / window));
    }
    free(work);
    return true;
}

static const double ar_grid[] = {0, 0.2, 0.4, 0.6, 0.75, 0.87, 0.95};

enum { MA_STEPS = 13, GRID_SIZE = MA_STEPS * sizeof ar_grid / sizeof *ar_grid };

struct grid_fit {
    double ar, ma, drift, variance, loglik;
    double next; /* the next change, less the drift */
};

/* Filters the changes and a column of ones by the innovations algorithm, and regresses one on the
 * other. The drift has a prior of mean zero that counts as one value. */
static struct grid_fit fit_changes(const double *y, int n, double ar, double ma)
{
    double variance = (1 - 2 * ar * ma + ma * ma) / (1 - ar * ar), determinant = 1;
    double next = 0, next_one = 0, squares = 0, cross = 0, ones = 1;
    for (int t = 1; t < n; t++) {
        const double change = y[t] - y[t - 1], inverse = 1 / variance;
        const double miss = change - next, miss_one = 1 - next_one;
        squares += miss * miss * inverse;
        cross += miss * miss_one * inverse;
        ones += miss_one * miss_one * inverse;
        determinant *= variance;
        next = ar * change - ma * inverse * miss;
        next_one = ar - ma * inverse * miss_one;
        variance = 1 + ma * ma * (1 - inverse);
    }
    const double drift = cross / ones, left = fmax(squares - drift * cross, 1e-300);
    const double loglik = -((n - 1) * portable_log(left) + portable_log(determinant * ones)) / 2;
    return (struct grid_fit){
        ar, ma, drift, left / int_max(n - 3, 1), loglik, next - drift * next_one};
}

bool half_drift_predict(const struct problem *problem, struct prediction *prediction,
                        struct error *error)
{
    (void)error;
    struct grid_fit fits[GRID_SIZE];
    double best = -INFINITY, total = 0;
    for (int i = 0; i < GRID_SIZE; i++) {
        fits[i] =
            fit_changes(problem->y, problem->length, ar_grid[i / MA_STEPS], 1 - i % MA_STEPS * 0.1);
        best = fmax(best, fits[i].loglik);
    }
    for (int h = 0; h < problem->horizon; h++)
        prediction->mean[h] = prediction->spread[h] = 0;
    for (int i = 0; i < GRID_SIZE; i++) {
        const struct grid_fit *fit = &fits[i];
        const double weight = portable_exp(LIKELIHOOD_POWER * fmax(fit->loglik - best, -100));
        total += weight;
        double mean = problem->y[problem->length - 1], fade = 1, effect = 1, effects = 0;
        for (int h = 0; h < problem->horizon; h++) {
            mean += fade * fit->next + fit->drift / 2;
            effects += effect * effect;
            effect += fade * (fit->ar - fit->ma);
            fade *= fit->ar;
            prediction->mean[h] += weight / total * (mean - prediction->mean[h]);
            prediction->spread[h] +=
                weight / total * (sqrt(fit->variance * effects) - prediction->spread[h]);
        }
    }
    return true;
}

bool few_values_predict(const struct problem *problem, struct prediction *prediction,
                        struct error *error)
{
    (void)error;
    const double *y = problem->y;
    const int last = problem->length - 1, changes = count_present(y, problem->length) - 1;
    double level = y[0], squares = 0;
    for (int t = 1, before = 0; t <= last; t++) {
        if (isnan(y[t]))
            continue;
        level += FEW_VALUES_ALPHA * (y[t] - level);
        squares += (y[t] - y[before]) * (y[t] - y[before]) / (t - before);
        before = t;
    }
    /* One value says nothing of the noise, and a few changes understate it as often as not. */
    const double spread =
        changes ? sqrt(squares / changes * (0.5 + 2.0 / changes)) : fabs(level) / 2;
    const bool positive = least_of_present(y, problem->length) > 0 && level > 0;
    /* 1 for values on a line, and near 0 for those that go up and down. */
    const double rise = y[last] - y[0], steadiness = squares > 0 ? rise * rise / last / squares : 0;
    const double trust = steadiness * changes / (changes + 3);
    level += trust * (y[last] - level);
    double step = last ? trust * steadiness * rise / last : 0, moved = 0;
    for (int h = 0; h < problem->horizon; h++) {
        moved += step;
        step *= FEW_VALUES_DAMPING;
        prediction->mean[h] =
            positive && moved < 0 ? level * level / (level - moved) : level + moved;
        prediction->spread[h] = spread * sqrt(h + 1);
    }
    prediction->shape.degrees = FEW_VALUES_DEGREES;
    snprintf(prediction->text, sizeof prediction->text, "Recent level with a damped slope");
    return true;
}
