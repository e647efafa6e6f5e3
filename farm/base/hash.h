#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "base/buffer.h"

/* XXH3 throughout. Run directories and random streams depend on these values. */
struct hash {
    uint64_t low;
    uint64_t high;
};

enum { HASH_TEXT_SIZE = 33 };

struct hash hash_bytes(struct bytes bytes, uint64_t seed);
uint64_t hash_short(struct bytes bytes, uint64_t seed);

/* hash_short, with seed 0, of `first` followed by `second`. */
uint64_t hash_joined(struct bytes first, struct bytes second);

/* The hash of a hash and two numbers. */
struct hash hash_mix(struct hash hash, uint64_t first, uint64_t second);

/* 32 hexadecimal digits. Returns `text`. */
const char *hash_text(struct hash hash, char text[HASH_TEXT_SIZE]);

static inline bool hash_equal(struct hash a, struct hash b)
{
    return a.low == b.low && a.high == b.high;
}

#endif
