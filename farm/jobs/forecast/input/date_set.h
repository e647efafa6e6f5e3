#ifndef INPUT_DATE_SET_H
#define INPUT_DATE_SET_H

/* The dates of all series of a file together. */

#include "base/hash_map.h"
#include "jobs/forecast/series/calendar.h"

/* {0} is empty. */
struct date_set {
    struct hash_map places; /* of each key's date, from 1 */
    struct buffer dates;
};

/* Of the dates with one key, the set keeps the latest. */
void date_set_add(struct date_set *set, double key, double date);

/* Ends the adding. As many numbers again can follow the dates. None if memory ran out. */
struct dates date_set_sort(struct date_set *set, enum axis axis);

void date_set_free(struct date_set *set);

#endif
