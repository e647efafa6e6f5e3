/* The members of the combination for ordinary series: yearly to daily ones. */
#ifndef AUTO_MEMBERS_H
#define AUTO_MEMBERS_H

#include "models/prediction.h"

enum { MEMBER_COUNT = 5 };

/* Fills in each member's prediction, whose arrays the caller has set. The problem has no
 * regressors, and values of order 1 that vary. A member that is left out or cannot be fitted gets
 * means of NaN. */
bool members_predict(const struct problem *problem, bool with_arima,
                     struct prediction members[MEMBER_COUNT], struct error *error);

/* Adds to the description the seasons that no member sees, since they are taken out for all. */
void members_describe_seasons(const struct problem *problem, struct prediction *prediction);

#endif
