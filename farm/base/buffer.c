#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { SMALLEST = 256, LARGEST_KEPT = 8 << 20, MOVED_AT_ONCE = 2 << 20 };

bool buffer_grow(struct buffer *buffer, size_t extra)
{
    if (extra > SIZE_MAX / 2 - buffer->size) {
        buffer->failed = true;
        return false;
    }
    size_t capacity = buffer->capacity < SMALLEST ? SMALLEST : buffer->capacity * 2;
    if (capacity < buffer->size + extra)
        capacity = buffer->size + extra + SMALLEST;
    uint8_t *data = realloc(buffer->data, capacity);
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (size <= 0 || !buffer_reserve(buffer, (size_t)size + 1))
        return;
    va_start(arguments, format);
    vsnprintf((char *)buffer->data + buffer->size, (size_t)size + 1, format, arguments);
    va_end(arguments);
    buffer->size += (size_t)size;
}

const char *buffer_text(struct buffer *buffer)
{
    if (!buffer_reserve(buffer, 1))
        return "";
    buffer->data[buffer->size] = '\0';
    return (const char *)buffer->data;
}

void buffer_drop(struct buffer *buffer, size_t size)
{
    if (size > 0 && size < buffer->size)
        memmove(buffer->data, buffer->data + size, buffer->size - size);
    buffer->size -= size;
}

void buffer_move(struct buffer *into, struct buffer *from)
{
    const size_t size = from->size;
    into->failed |= from->failed;
    if (size > 0 && buffer_reserve(into, size)) {
        uint8_t *const to = into->data + into->size;
        while (from->size > MOVED_AT_ONCE) {
            from->size -= MOVED_AT_ONCE;
            memcpy(to + from->size, from->data + from->size, MOVED_AT_ONCE);
            uint8_t *shrunk = realloc(from->data, from->size);
            if (shrunk)
                *from = (struct buffer){shrunk, from->size, from->size, from->failed};
        }
        memcpy(to, from->data, from->size);
        into->size += size;
    }
    from->size = 0;
}

void buffer_clear(struct buffer *buffer)
{
    if (buffer->capacity > LARGEST_KEPT)
        buffer_free(buffer);
    buffer->size = 0;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
