/* Takes a season out of a series, and puts it back into a forecast. The indices are those of the
 * classical decomposition, made fit for forecasting: recent cycles count more, outliers less, and
 * what may be noise is shrunk away (Miller and Williams 2003). */
#ifndef AUTO_ADJUSTMENT_H
#define AUTO_ADJUSTMENT_H

#include "models/prediction.h"

/* Whether y, which may have gaps, stays far enough above zero for ratios and logarithms. */
bool suits_logarithms(const double *y, int length);

/* The seasons that were taken out of a series, as logarithms if they are multiplicative. */
struct seasons {
    double *effect;  /* [length + horizon] */
    double variance; /* what they add to a forecast's, beyond the errors of a fit to the rest */
};

/* Whether there are two cycles. */
bool shows_season(int length, int period);

/* Takes a season out of y[0..length), which has no gaps, if it shows one, and adds it to `seasons`.
 * Returns false if memory runs out. */
bool take_out_season(double *y, int length, int horizon, int period, bool multiplicative,
                     struct seasons *seasons);

/* Adds effect[0..horizon) to a prediction, or multiplies it by their exponentials. */
void restore_effect(const double *effect, int horizon, bool multiplicative,
                    struct prediction *prediction);

#endif
