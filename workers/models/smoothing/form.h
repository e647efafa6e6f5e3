/* The models of the ETS family (Hyndman, Koehler, Ord and Snyder 2008), and their parameters. */
#ifndef SMOOTHING_FORM_H
#define SMOOTHING_FORM_H

#include <stdbool.h>

enum { ETS_MAX_PERIOD = 24, ETS_MAX_PARAMETERS = ETS_MAX_PERIOD + 5 };

/* The bounds of forecast::ets(). */
#define ETS_LEAST_WEIGHT 1e-4
#define ETS_LEAST_DAMPING 0.8
#define ETS_MOST_DAMPING 0.98

enum ets_trend { ETS_NO_TREND, ETS_TREND, ETS_DAMPED_TREND };
enum ets_season { ETS_NO_SEASON, ETS_ADDITIVE_SEASON, ETS_MULTIPLICATIVE_SEASON };

struct ets_form {
    bool relative_errors; /* the multiplicative errors of ETS(M,.,.) */
    enum ets_trend trend;
    enum ets_season season;
    int period; /* 1 without a season */
};

/* Where a point holds each parameter, or -1. It starts with the first states: the level, the slope,
 * and all the seasonal states but the last. From `alpha` on, each element is a share between 0 and
 * 1 of the range that its parameter may take, so that the allowed points form a box. */
struct ets_layout {
    int slope, seasons, alpha, beta, gamma, phi, count;
};

static inline struct ets_layout ets_layout_of(const struct ets_form *form)
{
    struct ets_layout at;
    int next = 1;
    at.slope = form->trend ? next++ : -1;
    at.seasons = next;
    next += form->period - 1;
    at.alpha = next++;
    at.beta = form->trend ? next++ : -1;
    at.gamma = form->season ? next++ : -1;
    at.phi = form->trend == ETS_DAMPED_TREND ? next++ : -1;
    at.count = next;
    return at;
}

/* From shares to parameters, for doubles and for vectors of them. */
#define ETS_BETWEEN(low, high, share) ((low) + (share) * ((high) - (low)))
#define ETS_ALPHA(share) ETS_BETWEEN(ETS_LEAST_WEIGHT, 1 - ETS_LEAST_WEIGHT, share)
#define ETS_BETA(alpha, share) ETS_BETWEEN(ETS_LEAST_WEIGHT, alpha, share)
#define ETS_GAMMA(alpha, share) ETS_BETWEEN(ETS_LEAST_WEIGHT, 1 - (alpha), share)
#define ETS_PHI(share) ETS_BETWEEN(ETS_LEAST_DAMPING, ETS_MOST_DAMPING, share)

struct ets_weights {
    double alpha, beta, gamma, phi;
};

static inline struct ets_weights ets_weights_of(const struct ets_form *form, const double *point)
{
    const struct ets_layout at = ets_layout_of(form);
    const double alpha = ETS_ALPHA(point[at.alpha]);
    return (struct ets_weights){
        .alpha = alpha,
        .beta = at.beta < 0 ? 0 : ETS_BETA(alpha, point[at.beta]),
        .gamma = at.gamma < 0 ? 0 : ETS_GAMMA(alpha, point[at.gamma]),
        .phi = at.phi < 0 ? 1 : ETS_PHI(point[at.phi]),
    };
}

#endif
