#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>

#define XXH_STATIC_LINKING_ONLY
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL /* a task's hashes are so short that the calls would dominate */
#endif
#include <xxhash.h>

struct hash hash_bytes(struct bytes bytes, uint64_t seed)
{
    const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes.data, bytes.size, seed);
    return (struct hash){hash.low64, hash.high64};
}

uint64_t hash_short(struct bytes bytes, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes.data, bytes.size, seed);
}

uint64_t hash_joined(struct bytes first, struct bytes second)
{
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    XXH3_64bits_update(&state, first.data, first.size);
    XXH3_64bits_update(&state, second.data, second.size);
    return XXH3_64bits_digest(&state);
}

struct hash hash_mix(struct hash hash, uint64_t first, uint64_t second)
{
    const uint64_t words[] = {hash.low, hash.high, first, second};
    const XXH128_hash_t mixed = XXH3_128bits(words, sizeof words);
    return (struct hash){mixed.low64, mixed.high64};
}

const char *hash_text(struct hash hash, char text[HASH_TEXT_SIZE])
{
    snprintf(text, HASH_TEXT_SIZE, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
    return text;
}
