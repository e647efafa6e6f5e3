#ifndef R_FORECAST_H
#define R_FORECAST_H

/* farm/series for forecast.R. */

#include "wire/rvalue/rvalue.h"

/* Gives list(values, frequency, warning), or else a message. */
SEXP forecast_series(SEXP setup, SEXP fields);

/* The result for the series last read, from columns as result_put takes them. */
SEXP forecast_result(SEXP columns, SEXP model);

#endif
