#ifndef READER_TIME_OF_DAY_H
#define READER_TIME_OF_DAY_H

#include "base/buffer.h"

/* Removes a time of day, such as " 9:30 PM" or "T21:30:00.5+01:00", from the end of a date, and
 * gives the seconds from that date's midnight in UTC: 0 if there is none. False if it is not valid.
 */
bool time_of_day_take(struct bytes *word, double *seconds);

/* The seconds east of UTC that the time of day at the end of a date states; NaN if it does not. */
double time_of_day_offset(struct bytes word);

#endif
