/* The strength of a series' seasonality (Wang, Smith and Hyndman 2006), from its STL decomposition
 * (Cleveland, Cleveland, McRae and Terpenning 1990). */
#ifndef ARIMA_STL_H
#define ARIMA_STL_H

#include <stdbool.h>

/* Sets *strength to 1 - var(remainder) / var(remainder + seasonal). y has more than two periods,
 * and may have gaps after y[0]. Returns false if memory runs out. */
bool arima_seasonal_strength(const double *y, int length, int period, double *strength);

#endif
