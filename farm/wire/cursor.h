#ifndef WIRE_CURSOR_H
#define WIRE_CURSOR_H

/* The primitives of every format: little-endian words, LEB128 counts and counted bytes. */

#include "base/buffer.h"
#include "base/hash.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the formats are little-endian");

enum { LONGEST_COUNT = 10 }; /* in bytes */

/* Reading past the end yields zeros and sets `bad`, so a reader checks once, at the end. */
struct cursor {
    const uint8_t *at;
    size_t left;
    bool bad;
};

static inline struct cursor cursor_on(struct bytes bytes)
{
    return (struct cursor){bytes.data, bytes.size, false};
}

static inline bool cursor_fail(struct cursor *cursor)
{
    cursor->bad = true;
    cursor->left = 0;
    return false;
}

static inline struct bytes cursor_take(struct cursor *cursor, uint64_t size)
{
    if (size > cursor->left) {
        cursor_fail(cursor);
        size = 0;
    }
    const struct bytes taken = {cursor->at, size};
    if (size > 0) {
        cursor->at += size;
        cursor->left -= size;
    }
    return taken;
}

static inline void cursor_copy(struct cursor *cursor, void *into, size_t size)
{
    const struct bytes taken = cursor_take(cursor, size);
    if (size > 0 && taken.size == size)
        memcpy(into, taken.data, size);
    else
        memset(into, 0, size);
}

static inline uint8_t cursor_byte(struct cursor *cursor)
{
    uint8_t byte;
    cursor_copy(cursor, &byte, sizeof byte);
    return byte;
}

static inline uint64_t cursor_word(struct cursor *cursor)
{
    uint64_t word;
    cursor_copy(cursor, &word, sizeof word);
    return word;
}

static inline double cursor_double(struct cursor *cursor)
{
    double number;
    cursor_copy(cursor, &number, sizeof number);
    return number;
}

static inline struct hash cursor_hash(struct cursor *cursor)
{
    struct hash hash;
    cursor_copy(cursor, &hash, sizeof hash);
    return hash;
}

static inline uint64_t cursor_count(struct cursor *cursor)
{
    const uint8_t *const at = cursor->at;
    const size_t left = cursor->left;
    uint64_t count = 0;
    for (size_t i = 0; i < left && i < LONGEST_COUNT; i++) {
        count |= (uint64_t)(at[i] & 0x7f) << 7 * i;
        if (at[i] < 0x80) {
            cursor->at = at + i + 1;
            cursor->left = left - i - 1;
            return count;
        }
    }
    cursor_fail(cursor);
    return 0;
}

static inline struct bytes cursor_counted(struct cursor *cursor)
{
    return cursor_take(cursor, cursor_count(cursor));
}

static inline void put_word(struct buffer *buffer, uint64_t word)
{
    buffer_add(buffer, &word, sizeof word);
}

static inline void put_double(struct buffer *buffer, double number)
{
    buffer_add(buffer, &number, sizeof number);
}

static inline void put_hash(struct buffer *buffer, struct hash hash)
{
    buffer_add(buffer, &hash, sizeof hash);
}

static inline void put_count(struct buffer *buffer, uint64_t count)
{
    if (!buffer_reserve(buffer, LONGEST_COUNT))
        return;
    uint8_t *at = buffer->data + buffer->size;
    for (; count >= 0x80; count >>= 7)
        *at++ = (uint8_t)(count | 0x80);
    *at++ = (uint8_t)count;
    buffer->size = (size_t)(at - buffer->data);
}

static inline void put_counted(struct buffer *buffer, struct bytes bytes)
{
    put_count(buffer, bytes.size);
    buffer_add_bytes(buffer, bytes);
}

#endif
