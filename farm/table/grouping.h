#ifndef TABLE_GROUPING_H
#define TABLE_GROUPING_H

/* Numbers the groups of a CSV file or a data frame from 1, in order of first appearance. */

#include "base/hash_map.h"

/* {0} is empty. */
struct grouping {
    uint32_t count;
    struct hash_map numbers;
    struct hash latest; /* a group's rows mostly stand together */
    uint32_t latest_number;
};

/* The number of the group whose values have this hash; 0 if memory ran out. */
static inline uint32_t grouping_number(struct grouping *grouping, struct hash values)
{
    if (grouping->count == 0 || !hash_equal(values, grouping->latest)) {
        uint32_t *number = hash_map_at(&grouping->numbers, values);
        if (!number)
            return 0;
        if (*number == 0)
            *number = ++grouping->count;
        grouping->latest = values;
        grouping->latest_number = *number;
    }
    return grouping->latest_number;
}

/* Leaves the count. */
static inline void grouping_free(struct grouping *grouping)
{
    hash_map_free(&grouping->numbers);
}

#endif
