/* Seasonal decomposition by loess (Cleveland, Cleveland, McRae and Terpenning 1990). A series has
 * at least two periods. The functions return false only if memory runs out. */
#ifndef NUMERIC_STL_H
#define NUMERIC_STL_H

#include <stdbool.h>

/* How many cycles the seasonal component is smoothed over, where nothing speaks for another number.
 */
enum { STL_USUAL_WINDOW = 11 };

/* y has no gaps, and `window` is odd. */
bool stl_decompose(const double *y, int length, int period, int window, double *seasonal,
                   double *trend);

/* Copies y, which may have gaps after y[0], and fills them in the shape of the season. With two
 * periods of values or fewer, or a period of 1, it fills them by straight lines. */
bool stl_fill_gaps(const double *y, int length, int period, double *filled);

/* Sets *strength to 1 - var(remainder) / var(remainder + seasonal) over the values that are present
 * (Wang, Smith and Hyndman 2006). y may have gaps after y[0]. */
bool stl_seasonal_strength(const double *y, int length, int period, double *strength);

/* The local lines through windows of this odd width. */
void stl_smooth(const double *y, int length, int window, double *smooth);

#endif
