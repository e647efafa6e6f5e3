#ifndef TABLE_INDEX_H
#define TABLE_INDEX_H

/* A map from hashes to 32-bit numbers, in at most 31 bytes an entry. {0} is empty. */

#include "base/hash.h"

struct index {
    struct index_entry *entries;
    uint32_t *slots;
    uint32_t count;
    uint32_t mask;
};

/* Makes room for `count` entries in all, which saves growing in steps. */
bool index_reserve(struct index *index, size_t count);

/* The number kept for `hash`, 0 at first, valid until the next call. NULL if memory ran out. */
uint32_t *index_at(struct index *index, struct hash hash);

/* Starts fetching the memory that index_at will need for `hash`. */
static inline void index_expect(const struct index *index, struct hash hash)
{
    if (index->slots)
        __builtin_prefetch(&index->slots[hash.low & index->mask]);
}

void index_free(struct index *index);

#endif
