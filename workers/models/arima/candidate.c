#include "models/arima/candidate.h"

#include "models/arima/order.h"
#include "models/arima/polynomial.h"
#include "models/numeric/bfgs.h"

#include <math.h>
#include <string.h>

#define ROOT_MARGIN 1.01
#define LOGLIK_TOLERANCE 0.005
#define ROUGH_TOLERANCE 1e-4 /* in the logarithm of the residuals' size */
#define LOG_TWO_PI 1.8378770664093453

enum { MAX_LENGTH_FOR_AIC = 3 };

typedef struct {
    double *ar, *ma, *sar, *sma;
} factors;

static factors factors_of(const arima_order *order, double *point)
{
    double *seasonal = point + order->p + order->q;
    return (factors){point, point + order->p, seasonal, seasonal + order->sp};
}

double arima_loglik(const arima_series *series, double value)
{
    return -0.5 * arima_series_used(series) * (2 * value + 1 + LOG_TWO_PI);
}

double arima_small_sample_penalty(const arima_series *series, int parameters)
{
    return 2.0 * parameters * (parameters + 1) / (arima_series_used(series) - parameters - 1);
}

void arima_candidate_start(arima_candidate *candidate)
{
    const arima_objective *objective = &candidate->objective;
    const arima_regression *regression = objective->series->regressions[objective->order.constant];
    double *rest = candidate->point + arima_arma_count(&objective->order);
    memset(candidate->point, 0, sizeof candidate->point);
    if (regression)
        memcpy(rest, regression->start, (size_t)regression->count * sizeof *rest);
    else if (objective->order.constant)
        *rest = objective->series->centre / objective->series->unit;
}

/* Moves the start of the exact fit to the minimum of the conditional sum of squares. */
static bool refine_start(arima_candidate *candidate)
{
    const arima_order *order = &candidate->objective.order;
    arima_objective css = candidate->objective;
    css.criterion = ARIMA_CSS;
    double value;
    const enum bfgs_outcome outcome =
        bfgs_minimise(&css.kernel, arima_coefficient_count(order), candidate->point, &value);
    if (outcome == BFGS_NOT_FINITE)
        return false;
    if (outcome == BFGS_ITERATION_LIMIT)
        arima_candidate_start(candidate);
    const factors f = factors_of(order, candidate->point);
    if (!arima_ar_to_free(f.ar, order->p) || !arima_ar_to_free(f.sar, order->sp))
        return false;
    arima_reflect_ma(f.ma, order->q);
    arima_reflect_ma(f.sma, order->sq);
    return true;
}

void arima_candidate_fit(arima_candidate *candidate)
{
    const arima_objective *objective = &candidate->objective;
    const arima_series *series = objective->series;
    const int parameters = arima_coefficient_count(&objective->order) + 1;
    candidate->score = INFINITY;
    if (arima_state_size(&objective->order) > ARIMA_MAX_STATE || arima_series_used(series) <= 0)
        return;
    arima_candidate_start(candidate);
    if (objective->criterion == ARIMA_EXACT && !arima_series_has_gaps(series) &&
        !refine_start(candidate))
        return;
    double value;
    const enum bfgs_outcome outcome =
        bfgs_minimise(&objective->kernel, parameters - 1, candidate->point, &value);
    if (outcome == BFGS_NOT_FINITE)
        return;
    candidate->converged = outcome == BFGS_CONVERGED;
    candidate->score = -2 * arima_loglik(series, value) + 2 * parameters;
    if (series->observed > MAX_LENGTH_FOR_AIC)
        candidate->score += arima_small_sample_penalty(series, parameters);
}

bool arima_candidate_polish(arima_candidate *candidate, const arima_series *series)
{
    arima_objective *objective = &candidate->objective;
    arima_matrix metric;
    double value;
    if (!arima_inverse_hessian(objective, candidate->point, metric))
        return false;
    objective->series = series;
    const enum bfgs_outcome outcome =
        bfgs_polish(&objective->kernel, arima_coefficient_count(&objective->order), metric,
                    LOGLIK_TOLERANCE / arima_series_used(series), candidate->point, &value);
    candidate->converged = outcome == BFGS_CONVERGED;
    return outcome != BFGS_NOT_FINITE;
}

static double seasonal_margin(const arima_order *order)
{
    double margin = 1;
    for (int i = 0; i < order->period && order->sp + order->sq > 0; i++)
        margin *= ROOT_MARGIN;
    return margin;
}

bool arima_candidate_is_hopeless(arima_candidate *candidate)
{
    const arima_order *order = &candidate->objective.order;
    if (order->sq == 0)
        return false;
    arima_objective css = candidate->objective;
    css.criterion = ARIMA_CSS;
    const int n = arima_coefficient_count(order);
    arima_matrix metric = {0};
    for (int i = 0; i < n; i++)
        metric[i][i] = 1;
    double value, *sma = factors_of(order, candidate->point).sma;
    arima_candidate_start(candidate);
    if (bfgs_polish(&css.kernel, n, metric, ROUGH_TOLERANCE, candidate->point, &value) !=
        BFGS_CONVERGED)
        return false;
    arima_reflect_ma(sma, order->sq);
    return !arima_roots_outside(ARIMA_MA, sma, order->sq, sqrt(seasonal_margin(order)));
}

static bool roots_are_clear(const arima_candidate *candidate)
{
    const arima_order *order = &candidate->objective.order;
    double coefficients[ARIMA_MAX_COEFFICIENTS];
    memcpy(coefficients, candidate->point, sizeof coefficients);
    const factors f = factors_of(order, coefficients);
    if (candidate->objective.criterion == ARIMA_EXACT) {
        arima_ar_from_free(f.ar, order->p);
        arima_ar_from_free(f.sar, order->sp);
    }
    return arima_roots_outside(ARIMA_AR, f.ar, order->p, ROOT_MARGIN) &&
           arima_roots_outside(ARIMA_MA, f.ma, order->q, ROOT_MARGIN) &&
           arima_roots_outside(ARIMA_AR, f.sar, order->sp, seasonal_margin(order)) &&
           arima_roots_outside(ARIMA_MA, f.sma, order->sq, seasonal_margin(order));
}

bool arima_candidate_accept(arima_candidate *candidate, arima_matrix covariance)
{
    const arima_objective *objective = &candidate->objective;
    if (!(candidate->score < INFINITY))
        return false;
    if (objective->criterion == ARIMA_EXACT) {
        const factors f = factors_of(&objective->order, candidate->point);
        arima_reflect_ma(f.ma, objective->order.q);
        arima_reflect_ma(f.sma, objective->order.sq);
    }
    return roots_are_clear(candidate) && arima_covariance(objective, candidate->point, covariance);
}
