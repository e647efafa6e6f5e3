/* Fitting one model, and deciding whether the fit is acceptable. */
#ifndef ARIMA_CANDIDATE_H
#define ARIMA_CANDIDATE_H

#include "models/arima/covariance.h"

typedef struct {
    arima_objective objective;
    double point[ARIMA_MAX_COEFFICIENTS];
    double score; /* lower is better; infinite if the fit failed */
    bool converged;
} arima_candidate;

/* Sets the point to no ARMA terms and the least-squares constant or regression. */
void arima_candidate_start(arima_candidate *candidate);

/* Fits the model that candidate->objective names, by its criterion, and scores it. Scores compare
 * only within a criterion. */
void arima_candidate_fit(arima_candidate *candidate);

/* Whether a fit keeps its roots clear of the unit circle and has a usable covariance, which is then
 * set. This is costly and matters only to a fit that would win, so it is a step of its own. */
bool arima_candidate_accept(arima_candidate *candidate, arima_matrix covariance);

/* Whether a rough fit by CSS puts a seasonal MA root so near the unit circle that the exact fit,
 * which costs many times more and tends to go nearer still, would be rejected. It overwrites the
 * point. */
bool arima_candidate_is_hopeless(arima_candidate *candidate);

/* Moves an accepted exact fit to a series' `filled` copy on to the optimum for the series itself.
 * Returns false if the likelihood there is undefined. */
bool arima_candidate_polish(arima_candidate *candidate, const arima_series *series);

/* From the value of ARIMA_EXACT. */
double arima_loglik(const arima_series *series, double value);

/* What AICc adds to AIC, for `parameters` that include the variance. */
double arima_small_sample_penalty(const arima_series *series, int parameters);

#endif
