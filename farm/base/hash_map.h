#ifndef BASE_HASH_MAP_H
#define BASE_HASH_MAP_H

/* A map from hashes to 32-bit numbers, in at most 31 bytes an entry. {0} is empty. */

#include "base/hash.h"

struct hash_map {
    struct hash_map_entry *entries;
    uint32_t *slots;
    uint32_t count;
    uint32_t mask;
};

/* Makes room for `count` entries in all, which saves growing in steps. */
bool hash_map_reserve(struct hash_map *map, size_t count);

/* The number kept for `hash`, 0 at first, valid until the next call. NULL if memory ran out. */
uint32_t *hash_map_at(struct hash_map *map, struct hash hash);

/* The same number, without making an entry. */
uint32_t hash_map_get(const struct hash_map *map, struct hash hash);

/* Starts fetching the memory that hash_map_at will need for `hash`. */
static inline void hash_map_expect(const struct hash_map *map, struct hash hash)
{
    if (map->slots)
        __builtin_prefetch(&map->slots[hash.low & map->mask]);
}

void hash_map_free(struct hash_map *map);

#endif
