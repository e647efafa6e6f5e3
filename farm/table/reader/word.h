#ifndef READER_WORD_H
#define READER_WORD_H

/* Small tests on a cell's text, none of which depends on the locale. */

#include "base/buffer.h"

static inline bool word_is_digit(uint8_t byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool word_is_letter(uint8_t byte)
{
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static inline struct bytes word_after(struct bytes word, size_t size)
{
    return (struct bytes){word.data + size, word.size - size};
}

/* Each removes `text` from that end of the word, if it stands there. */
static inline bool word_take(struct bytes *word, const char *text)
{
    const size_t size = strlen(text);
    if (word->size < size || memcmp(word->data, text, size) != 0)
        return false;
    *word = word_after(*word, size);
    return true;
}

static inline bool word_take_last(struct bytes *word, const char *text)
{
    const size_t size = strlen(text);
    if (word->size < size || memcmp(word->data + word->size - size, text, size) != 0)
        return false;
    word->size -= size;
    return true;
}

/* Removes up to `most` digits, which is at most 9, and returns how many there were. */
static inline size_t word_take_digits(struct bytes *word, size_t most, int *value)
{
    size_t size = 0;
    int sum = 0;
    for (; size < most && size < word->size && word_is_digit(word->data[size]); size++)
        sum = sum * 10 + (word->data[size] - '0');
    *value = sum;
    *word = word_after(*word, size);
    return size;
}

static inline struct bytes word_take_letters(struct bytes *word)
{
    struct bytes letters = {word->data, 0};
    while (letters.size < word->size && word_is_letter(word->data[letters.size]))
        letters.size++;
    *word = word_after(*word, letters.size);
    return letters;
}

/* Without spaces, tabs and no-break spaces at its ends. */
static inline struct bytes word_trim(struct bytes word)
{
    if (word.size > 0 && (int8_t)word.data[0] > ' ' && (int8_t)word.data[word.size - 1] > ' ')
        return word;
    while (word_take(&word, " ") || word_take(&word, "\t") || word_take(&word, "\u00a0"))
        continue;
    while (word_take_last(&word, " ") || word_take_last(&word, "\t") ||
           word_take_last(&word, "\u00a0"))
        continue;
    return word;
}

/* Whether the word is `lower` in any letter case. */
static inline bool word_is(struct bytes word, const char *lower)
{
    if (word.size != strlen(lower))
        return false;
    for (size_t i = 0; i < word.size; i++)
        if ((word_is_letter(word.data[i]) ? word.data[i] | 0x20 : word.data[i]) != lower[i])
            return false;
    return true;
}

static inline bool word_is_na(struct bytes word)
{
    return word.size == 2 && word.data[0] == 'N' && word.data[1] == 'A';
}

/* TRUE and FALSE in any case, T and F. */
static inline bool word_logical(struct bytes word, bool *truth)
{
    *truth = word_is(word, "true") || (word.size == 1 && word.data[0] == 'T');
    return *truth || word_is(word, "false") || (word.size == 1 && word.data[0] == 'F');
}

#endif
