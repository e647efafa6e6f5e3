#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Borrowed bytes. */
struct bytes {
    const uint8_t *data;
    size_t size;
};

/* For printf's "%.*s". */
#define BYTES_ARGS(bytes) (int)(bytes).size, (bytes).size ? (const char *)(bytes).data : ""

static inline struct bytes bytes_of(const char *text)
{
    return (struct bytes){(const uint8_t *)text, text ? strlen(text) : 0};
}

static inline bool bytes_equal(struct bytes a, struct bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* Owned, growing bytes; {0} is empty. When memory runs out, the append is dropped and `failed`
 * stays set, so a writer checks once, at the end. */
struct buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool failed;
};

bool buffer_grow(struct buffer *buffer, size_t extra);

/* Makes room for `extra` more bytes at data + size. */
static inline bool buffer_reserve(struct buffer *buffer, size_t extra)
{
    return (buffer->data && extra <= buffer->capacity - buffer->size) || buffer_grow(buffer, extra);
}

static inline void buffer_add(struct buffer *buffer, const void *data, size_t size)
{
    if (size > 0 && buffer_reserve(buffer, size)) {
        memcpy(buffer->data + buffer->size, data, size);
        buffer->size += size;
    }
}

static inline void buffer_add_byte(struct buffer *buffer, uint8_t byte)
{
    buffer_add(buffer, &byte, 1);
}

static inline void buffer_add_bytes(struct buffer *buffer, struct bytes bytes)
{
    buffer_add(buffer, bytes.data, bytes.size);
}

static inline void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

static inline struct bytes buffer_bytes(const struct buffer *buffer)
{
    return (struct bytes){buffer->data, buffer->size};
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The content as a C string, valid until the next change; "" if memory ran out. */
const char *buffer_text(struct buffer *buffer);

/* Removes the first `size` bytes. */
void buffer_drop(struct buffer *buffer, size_t size);

/* Appends `from` and empties it. It shrinks meanwhile, so that large bytes are not held twice. */
void buffer_move(struct buffer *into, struct buffer *from);

/* Empties the buffer, and gives its memory back if it has grown large. */
void buffer_clear(struct buffer *buffer);

void buffer_free(struct buffer *buffer);

#endif
