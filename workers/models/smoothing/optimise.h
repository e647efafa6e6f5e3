/* Maximum likelihood for one ETS model, by Gauss-Newton steps inside the box of its parameters. */
#ifndef SMOOTHING_OPTIMISE_H
#define SMOOTHING_OPTIMISE_H

#include "models/smoothing/kernel.h"

struct ets_fit {
    struct ets_form form;
    double point[ETS_MAX_PARAMETERS];
    double aicc; /* as forecast::ets() gives it, in the series' present unit; infinite on failure */
};

/* Moves the fit from its point to a local optimum, and scores it. It gives up early once it is
 * plain that the AICc will stay above `worth`. */
void ets_optimise(const struct ets_series *series, double worth, struct ets_fit *fit);

#endif
