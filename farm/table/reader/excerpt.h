#ifndef READER_EXCERPT_H
#define READER_EXCERPT_H

#include "base/buffer.h"

/* The start of a cell, on one line, for a message. */
struct excerpt {
    char text[64];
};

static inline struct excerpt excerpt_of(struct bytes cell)
{
    struct excerpt excerpt = {{0}};
    size_t size = cell.size;
    if (size >= sizeof excerpt.text) {
        size = sizeof excerpt.text - sizeof "...";
        while (size > 0 && (cell.data[size] & 0xc0) == 0x80)
            size--;
        memcpy(excerpt.text + size, "...", sizeof "...");
    }
    for (size_t i = 0; i < size; i++)
        excerpt.text[i] = (char)(cell.data[i] < ' ' ? ' ' : cell.data[i]);
    return excerpt;
}

#endif
