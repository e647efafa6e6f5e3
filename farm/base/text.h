#ifndef BASE_TEXT_H
#define BASE_TEXT_H

/* Users' text, which may hold any bytes. */

#include "base/buffer.h"

/* The size of the UTF-8 character at `at`, or 0 if the bytes there are none or are a NUL. */
size_t text_character_size(struct bytes text, size_t at);

/* The same, but also 0 for a character that a terminal obeys or that reverses the text. */
size_t text_printable_size(struct bytes text, size_t at);

/* Appends valid UTF-8: any other byte is shown as R shows it, as in <e9>. */
void text_put_valid(struct buffer *into, struct bytes text);

/* Appends one line that is safe to print. White space becomes single spaces, what is not printable
 * is shown as <1b>, and "..." stands for whatever follows the first `most` characters. */
void text_put_line(struct buffer *into, struct bytes text, size_t most);

#endif
