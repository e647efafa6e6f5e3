#include "table/identity.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "table/date.h"
#include "table/reader/datetime.h"
#include "table/reader/number.h"
#include "table/reader/word.h"
#include "wire/value.h"

enum { MISSING, IS_FALSE, IS_TRUE, NUMBER, NOT_A_NUMBER, MOMENT, TEXT, LABEL };

/* The double nearest to the number's first 15 digits. Whole numbers below 2^53 stay exact. */
static double round_to_15_digits(double number)
{
    const double size = fabs(number);
    if (isinf(number) || (size <= NUMBER_LARGEST_WHOLE && size == (double)(int64_t)size))
        return number + 0.0; /* -0 becomes 0 */
    if (size > 1e-8 && size < 1e14) {
        int places = size < 1 ? NUMBER_LAST_POWER : 14;
        while (size * number_powers[places] >= 1e15)
            places--;
        /* The product is within 1/16 of the truth, so only a near tie needs the slow way. */
        const double scaled = size * number_powers[places];
        const double digits = (double)(int64_t)(scaled + 0.5);
        if (fabs(scaled - digits) < 0.43)
            return copysign(digits / number_powers[places], number);
    }
    char text[32];
    snprintf(text, sizeof text, "%.14e", number);
    return strtod(text, NULL);
}

static void add_double(struct identity *identity, uint8_t kind, double number)
{
    if (isnan(number)) {
        buffer_add_byte(&identity->cells, value_is_na(number) ? MISSING : NOT_A_NUMBER);
        return;
    }
    buffer_add_byte(&identity->cells, kind);
    put_double(&identity->cells, round_to_15_digits(number));
}

void identity_add_missing(struct identity *identity)
{
    buffer_add_byte(&identity->cells, MISSING);
}

void identity_add_logical(struct identity *identity, bool truth)
{
    buffer_add_byte(&identity->cells, truth ? IS_TRUE : IS_FALSE);
}

void identity_add_number(struct identity *identity, double number)
{
    add_double(identity, NUMBER, number);
}

void identity_add_date(struct identity *identity, double days)
{
    identity_add_time(identity, floor(days) * DATE_DAY_SECONDS);
}

void identity_add_time(struct identity *identity, double seconds)
{
    add_double(identity, MOMENT, isnan(seconds) ? value_na() : seconds);
}

static bool add_spelled_number(struct identity *identity, struct bytes word)
{
    struct number number;
    struct number by_comma;
    bool found = number_read(word, '.', &number);
    if ((!found || number.unusual) && number_read(word, ',', &by_comma)) {
        number = by_comma;
        found = true;
    }
    found = found && !(number.unusual & (NUMBER_CODE | NUMBER_UNIT));
    if (found)
        identity_add_number(identity, number.value);
    return found;
}

static bool add_spelled_moment(struct identity *identity, struct bytes word)
{
    struct datetime datetime;
    double seconds;
    const bool found = datetime_read(word, &datetime) && datetime_is_plain(&datetime, &seconds);
    if (found)
        identity_add_time(identity, seconds);
    return found;
}

void identity_add_text(struct identity *identity, struct bytes utf8)
{
    const struct bytes word = word_trim(utf8);
    bool truth;
    if (word.size == 0 || word_is_na(word)) {
        identity_add_missing(identity);
    } else if (word_logical(word, &truth)) {
        identity_add_logical(identity, truth);
    } else if (!add_spelled_number(identity, word) && !add_spelled_moment(identity, word)) {
        buffer_add_byte(&identity->cells, TEXT);
        put_counted(&identity->cells, word);
    }
}

void identity_add_label(struct identity *identity, struct bytes utf8)
{
    buffer_add_byte(&identity->cells, LABEL);
    put_counted(&identity->cells, utf8);
}

bool identity_end_labels(struct identity *identity, struct hash *hash)
{
    *hash = hash_bytes(buffer_bytes(&identity->cells), 0);
    identity->cells.size = 0;
    return !identity->cells.failed;
}

bool identity_hash_row(struct identity *identity, struct hash *hash)
{
    const bool ok = identity_end_labels(identity, hash);
    hash_map_expect(&identity->seen, *hash);
    return ok;
}

bool identity_number_row(struct identity *identity, struct hash *hash)
{
    uint32_t *earlier = hash_map_at(&identity->seen, *hash);
    if (!earlier)
        return false;
    if (*earlier > 0)
        *hash = hash_mix(*hash, *earlier, UINT64_MAX);
    ++*earlier;
    return true;
}

bool identity_end_row(struct identity *identity, struct hash *hash)
{
    return identity_hash_row(identity, hash) && identity_number_row(identity, hash);
}

void identity_free(struct identity *identity)
{
    buffer_free(&identity->cells);
    hash_map_free(&identity->seen);
}
