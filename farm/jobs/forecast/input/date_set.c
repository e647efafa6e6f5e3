#include "jobs/forecast/input/date_set.h"

#include <math.h>
#include <stdlib.h>

#include "wire/cursor.h"

void date_set_add(struct date_set *set, double key, double date)
{
    if (!isfinite(date) || set->dates.failed)
        return;
    key += 0; /* -0 becomes 0 */
    uint32_t *place =
        hash_map_at(&set->places, hash_bytes((struct bytes){(const uint8_t *)&key, sizeof key}, 0));
    if (!place) {
        set->dates.failed = true;
    } else if (*place == 0) {
        put_double(&set->dates, date);
        *place = set->places.count;
    } else {
        double *latest = (double *)set->dates.data + *place - 1;
        *latest = fmax(*latest, date);
    }
}

struct dates date_set_sort(struct date_set *set, enum axis axis)
{
    const size_t count = set->dates.size / sizeof(double);
    hash_map_free(&set->places);
    if (!buffer_reserve(&set->dates, set->dates.size + sizeof(double)))
        return (struct dates){0};
    calendar_sort((double *)set->dates.data, count);
    return (struct dates){axis, (const double *)set->dates.data, count};
}

void date_set_free(struct date_set *set)
{
    hash_map_free(&set->places);
    buffer_free(&set->dates);
}
