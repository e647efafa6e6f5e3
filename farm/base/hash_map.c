#include "base/hash_map.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

/* Entries stand in order of arrival. A slot holds an entry's position plus one in the bits of
 * `mask`, and part of its hash in the others, so that a probe seldom has to fetch the entry. */
struct hash_map_entry {
    uint32_t words[4];
    uint32_t number;
};

static size_t room(size_t slots)
{
    return slots / 4 * 3;
}

static uint32_t tag(const struct hash_map *map, const struct hash_map_entry *entry)
{
    return entry->words[1] & ~map->mask;
}

/* Slots are visited at random, so with small pages most visits would also miss the TLB. */
static uint32_t *make_slots(size_t count)
{
    const size_t size = count * sizeof(uint32_t);
    if (size < HUGE_PAGE)
        return calloc(count, sizeof(uint32_t));
    uint32_t *slots = aligned_alloc(HUGE_PAGE, size);
    if (slots) {
        madvise(slots, size, MADV_HUGEPAGE);
        memset(slots, 0, size);
    }
    return slots;
}

bool hash_map_reserve(struct hash_map *map, size_t count)
{
    if (map->slots && count <= room((size_t)map->mask + 1))
        return true;
    size_t slots = 64;
    while (room(slots) < count && slots <= UINT32_MAX)
        slots *= 2;
    if (room(slots) < count)
        return false;
    struct hash_map_entry *entries = reallocarray(map->entries, room(slots), sizeof *entries);
    if (!entries)
        return false;
    map->entries = entries;
    free(map->slots); /* first, or the peak would hold both tables */
    map->slots = make_slots(slots);
    if (!map->slots)
        return false;
    map->mask = (uint32_t)(slots - 1);
    for (uint32_t i = 0; i < map->count; i++) {
        uint32_t at = entries[i].words[0] & map->mask;
        while (map->slots[at])
            at = (at + 1) & map->mask;
        map->slots[at] = tag(map, &entries[i]) | (i + 1);
    }
    return true;
}

/* The slot that holds the entry, or else the empty one where it belongs. */
static inline uint32_t *find_slot(const struct hash_map *map, const struct hash_map_entry *wanted)
{
    uint32_t at = wanted->words[0] & map->mask;
    for (; map->slots[at]; at = (at + 1) & map->mask) {
        const struct hash_map_entry *entry = &map->entries[(map->slots[at] & map->mask) - 1];
        if ((map->slots[at] & ~map->mask) == tag(map, wanted) &&
            memcmp(entry->words, wanted->words, sizeof wanted->words) == 0)
            break;
    }
    return &map->slots[at];
}

uint32_t *hash_map_at(struct hash_map *map, struct hash hash)
{
    if (!hash_map_reserve(map, (size_t)map->count + 1))
        return NULL;
    struct hash_map_entry wanted = {.number = 0};
    memcpy(wanted.words, &hash, sizeof hash);
    uint32_t *slot = find_slot(map, &wanted);
    if (!*slot) {
        map->entries[map->count++] = wanted;
        *slot = tag(map, &wanted) | map->count;
    }
    return &map->entries[(*slot & map->mask) - 1].number;
}

uint32_t hash_map_get(const struct hash_map *map, struct hash hash)
{
    struct hash_map_entry wanted = {.number = 0};
    memcpy(wanted.words, &hash, sizeof hash);
    const uint32_t slot = map->slots ? *find_slot(map, &wanted) : 0;
    return slot ? map->entries[(slot & map->mask) - 1].number : 0;
}

void hash_map_free(struct hash_map *map)
{
    free(map->entries);
    free(map->slots);
    *map = (struct hash_map){0};
}
