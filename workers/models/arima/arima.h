/* Automatic ARIMA: chooses, fits and forecasts the model that forecast::auto.arima() does with its
 * default arguments. Needs only libc and libm, keeps no state between calls, and gives the same
 * bits whichever vector instructions the processor has. */
#ifndef ARIMA_ARIMA_H
#define ARIMA_ARIMA_H

#include <stdbool.h>
#include <stddef.h>

#include "models/arima/fitted.h"

/* Returns a model for arima_free(), or NULL with the reason in `error`: a lower-case phrase such
 * as "value 7 is infinite", which the caller completes with the series' name. */
arima_model *arima_fit(const arima_data *data, char error[ARIMA_ERROR_SIZE]);

/* Writes the next `horizon` point forecasts and their standard errors. Intervals are Gaussian:
 * mean +- quantile * standard_error. `regressors` are the fit's, and go on for `horizon` values
 * after the series. Returns false only if memory runs out. */
bool arima_forecast(const arima_model *model, const double *const *regressors, size_t horizon,
                    double *mean, double *standard_error);

/* Spells the model as the forecast package does: "ARIMA(0,1,1)(0,1,1)[12]", "ARIMA(1,1,0) with
 * drift", "ARIMA(1,0,0) with non-zero mean", "Regression with ARIMA(0,1,1) errors". */
void arima_name(const arima_order *order, char name[ARIMA_NAME_SIZE]);

/* Accepts NULL. */
void arima_free(arima_model *model);

#endif
