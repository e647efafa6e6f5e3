#include "table/index.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

/* Entries stand in order of arrival. A slot holds an entry's position plus one in the bits of
 * `mask`, and part of its hash in the others, so that a probe seldom has to fetch the entry. */
struct index_entry {
    uint32_t words[4];
    uint32_t number;
};

static size_t room(size_t slots)
{
    return slots / 4 * 3;
}

static uint32_t tag(const struct index *index, const struct index_entry *entry)
{
    return entry->words[1] & ~index->mask;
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

bool index_reserve(struct index *index, size_t count)
{
    if (index->slots && count <= room((size_t)index->mask + 1))
        return true;
    size_t slots = 64;
    while (room(slots) < count && slots <= UINT32_MAX)
        slots *= 2;
    if (room(slots) < count)
        return false;
    struct index_entry *entries = reallocarray(index->entries, room(slots), sizeof *entries);
    if (!entries)
        return false;
    index->entries = entries;
    free(index->slots); /* first, or the peak would hold both tables */
    index->slots = make_slots(slots);
    if (!index->slots)
        return false;
    index->mask = (uint32_t)(slots - 1);
    for (uint32_t i = 0; i < index->count; i++) {
        uint32_t at = entries[i].words[0] & index->mask;
        while (index->slots[at])
            at = (at + 1) & index->mask;
        index->slots[at] = tag(index, &entries[i]) | (i + 1);
    }
    return true;
}

uint32_t *index_at(struct index *index, struct hash hash)
{
    if (!index_reserve(index, (size_t)index->count + 1))
        return NULL;
    struct index_entry wanted = {.number = 0};
    memcpy(wanted.words, &hash, sizeof hash);
    uint32_t at = wanted.words[0] & index->mask;
    for (; index->slots[at]; at = (at + 1) & index->mask) {
        struct index_entry *entry = &index->entries[(index->slots[at] & index->mask) - 1];
        if ((index->slots[at] & ~index->mask) == tag(index, &wanted) &&
            memcmp(entry->words, wanted.words, sizeof wanted.words) == 0)
            return &entry->number;
    }
    index->entries[index->count++] = wanted;
    index->slots[at] = tag(index, &wanted) | index->count;
    return &index->entries[index->count - 1].number;
}

void index_free(struct index *index)
{
    free(index->entries);
    free(index->slots);
    *index = (struct index){0};
}
