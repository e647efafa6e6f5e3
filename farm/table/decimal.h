#ifndef TABLE_DECIMAL_H
#define TABLE_DECIMAL_H

/* Numbers as short text that reads back to the same bits. */

#include "base/buffer.h"

/* R's reader rounds twice, so it misreads about one short decimal in a few thousand by one bit. */
enum decimal_reader {
    DECIMAL_FOR_ALL,   /* spends 17 digits on those, so that R reads the number back too */
    DECIMAL_FOR_EXACT, /* for a number that came from a file: R reads both files alike */
};

/* NaN, Inf and -Inf are spelled as in R. */
void decimal_put(struct buffer *into, double number, enum decimal_reader reader);

void decimal_put_integer(struct buffer *into, int64_t number);

/* Exactly `width` digits, with leading zeros. */
void decimal_put_padded(struct buffer *into, uint64_t number, size_t width);

/* `units` divided by 10 to the power of `places`, without trailing zeros. */
void decimal_put_fixed(struct buffer *into, uint64_t units, size_t places);

#endif
