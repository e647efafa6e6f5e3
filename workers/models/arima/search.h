/* The stepwise search over orders of Hyndman and Khandakar (2008). */
#ifndef ARIMA_SEARCH_H
#define ARIMA_SEARCH_H

#include "models/arima/candidate.h"

/* `base` gives the kernel, the series, the scratch memory and the differences. Sets *best to an
 * exact fit, with its covariance, or returns false if no model is acceptable. */
bool arima_search(const arima_objective *base, arima_candidate *best, arima_matrix covariance);

#endif
