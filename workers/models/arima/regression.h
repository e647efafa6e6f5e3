/* The regression part of a model: its regressors and its constant, in the coordinates in which
 * stats::arima optimises. Those are the principal axes of the columns, each in units of ten
 * least-squares standard errors. */
#ifndef ARIMA_REGRESSION_H
#define ARIMA_REGRESSION_H

#include "models/arima/fitted.h"

enum { ARIMA_MAX_COLUMNS = ARIMA_MAX_REGRESSORS + 1 };

typedef struct {
    int count; /* of columns; the constant, if there is one, is the first coefficient */
    double start[ARIMA_MAX_COLUMNS], units[ARIMA_MAX_COLUMNS];
    double *axes;        /* [count][count] axes[j][i] is the share of coefficient i in axis j */
    double *levels;      /* [count][length] the effect on the series of one unit along each axis */
    double *differences; /* [count][length] the same, differenced */
} arima_regression;

/* The data that a regression is made from. */
typedef struct {
    const double *y;        /* [length] with a gap wherever a regressor has one */
    const double *const *x; /* [count][length] */
    int length, count;
    int first_time; /* of y[0], for a drift */
    int period, d, sd;
} arima_regression_data;

/* Returns one block for free(), or NULL if memory runs out. A column that the others explain has a
 * unit of 0. */
arima_regression *arima_regression_new(const arima_regression_data *data, bool constant);

/* Writes y less its least-squares fit by the regressors and a mean, and sets *independent to
 * whether each regressor adds to those before it. Returns false if memory runs out. */
bool arima_regression_residuals(const arima_regression_data *data, double *residuals,
                                bool *independent);

/* Turns a point's values along the axes into coefficients. */
void arima_regression_coefficients(const arima_regression *regression, const double *point,
                                   double *coefficients);

/* Differences x in place, sd times by season and d times by one. Returns the new length. */
int arima_difference(double *x, int n, int period, int d, int sd);

#endif
