#include "table/reader/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "table/reader/word.h"

/* Enough for any double written out in full. */
enum { MOST_DIGITS = 1100 };

const double number_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* The number is `text`, all digits, times ten to the `exponent`. */
struct digits {
    uint64_t value; /* of `text`, while that is short enough */
    size_t count;
    int exponent;
    char text[MOST_DIGITS + 16];
};

static inline size_t take_digits(struct bytes *word, struct digits *digits)
{
    size_t size = 0;
    uint64_t value = digits->value;
    char *text = digits->text + digits->count;
    for (; size < word->size && word_is_digit(word->data[size]); size++) {
        text[size] = (char)word->data[size];
        value = value * 10 + (word->data[size] - '0');
    }
    digits->value = value;
    digits->count += size;
    *word = word_after(*word, size);
    return size;
}

/* Returns whether the sign was a minus. */
static inline bool take_sign(struct bytes *word)
{
    return !word_take(word, "+") && (word_take(word, "-") || word_take(word, "\u2212"));
}

/* The groups after the first: of three digits, or in India of two before the last. */
static bool take_groups(struct bytes *word, char decimal, struct digits *digits,
                        struct number *number)
{
    if (word->data[0] != '.' && word->data[0] > ',' && word->data[0] < 0x80)
        return true;
    const char *const marks[] = {
        decimal == '.' ? "," : ".", " ", "\u00a0", "\u202f", "'", "\u2019"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        if (!word_take(word, marks[i]))
            continue;
        size_t size = take_digits(word, digits);
        const size_t inner = size == 2 && *marks[i] == ',' && digits->count <= 4 ? 2 : 3;
        while (size == inner && word_take(word, marks[i]))
            size = take_digits(word, digits);
        number->unusual |= NUMBER_GROUPED;
        number->marked = i == 0;
        return size == 3;
    }
    return true;
}

static bool take_exponent(struct bytes *word, struct digits *digits)
{
    if (!word_take(word, "e") && !word_take(word, "E"))
        return false;
    const bool negative = take_sign(word);
    int exponent = 0;
    size_t size = 0;
    for (; size < word->size && word_is_digit(word->data[size]); size++)
        exponent = exponent > 9999 ? exponent : exponent * 10 + (word->data[size] - '0');
    digits->exponent += negative ? -exponent : exponent;
    return size > 0 && size == word->size;
}

static double convert(struct digits *digits, struct number *number)
{
    /* One operation on two exact doubles rounds correctly. */
    if (digits->count <= 19 && digits->value <= (uint64_t)NUMBER_LARGEST_WHOLE &&
        abs(digits->exponent) <= NUMBER_LAST_POWER)
        return digits->exponent < 0 ? (double)digits->value / number_powers[-digits->exponent]
                                    : (double)digits->value * number_powers[digits->exponent];
    /* With no decimal mark in the text, the locale cannot matter. */
    char *end = digits->text + digits->count;
    *end++ = 'e';
    *end++ = digits->exponent < 0 ? '-' : '+';
    for (int place = 100000; place > 0; place /= 10)
        *end++ = (char)('0' + abs(digits->exponent) / place % 10);
    *end = '\0';
    const double value = strtod(digits->text, NULL);
    if (isinf(value) || (value == 0 && strspn(digits->text, "0") < digits->count))
        number->unusual |= NUMBER_CODE;
    return value;
}

static bool read_unsigned(struct bytes word, char decimal, int exponent, struct number *number)
{
    struct digits digits;
    digits.value = digits.count = 0;
    digits.exponent = exponent;
    const size_t lead = take_digits(&word, &digits);
    if (lead > 1 && digits.text[0] == '0')
        number->unusual |= NUMBER_CODE;
    if (word.size > 3 && word.data[0] != (uint8_t)decimal && lead >= 1 && lead <= 3 &&
        digits.text[0] != '0' && !take_groups(&word, decimal, &digits, number))
        return false;
    if (word.size == 0 && (digits.count > 19 || digits.value > (uint64_t)NUMBER_LARGEST_WHOLE))
        number->unusual |= NUMBER_CODE;
    if (word.size > 0 && word.data[0] == (uint8_t)decimal) {
        word = word_after(word, 1);
        digits.exponent -= (int)take_digits(&word, &digits);
        number->marked = true;
    }
    if (digits.count == 0 || (word.size > 0 && !take_exponent(&word, &digits)))
        return false;
    number->value = convert(&digits, number);
    return true;
}

static bool read_named(struct bytes word, struct number *number)
{
    /* Nan is a name. */
    const bool nan = bytes_equal(word, bytes_of("NaN")) || bytes_equal(word, bytes_of("nan"));
    number->value = nan ? NAN : INFINITY;
    return nan || word_is(word, "inf") || word_is(word, "infinity");
}

static bool read_with_unit(struct bytes word, char decimal, bool *negative, struct number *number)
{
    static const char *const currencies[] = {"$", "\u20ac", "\u00a3", "\u00a5", "\u20b9"};
    if (word_is_digit(word.data[0]) && word_is_digit(word.data[word.size - 1]))
        return false;
    const size_t before = word.size;
    if (!*negative && word_take(&word, "(")) {
        *negative = true;
        if (!word_take_last(&word, ")"))
            return false;
    }
    const bool percent = word_take_last(&word, "%");
    for (size_t i = 0; !percent && i < sizeof currencies / sizeof *currencies; i++)
        if (word_take(&word, currencies[i]) || word_take_last(&word, currencies[i]))
            break;
    if (word.size == before)
        return false;
    word_take_last(&word, "\u202f");
    word = word_trim(word);
    *negative = *negative || take_sign(&word);
    *number = (struct number){.unusual = NUMBER_UNIT};
    return read_unsigned(word, decimal, percent ? -2 : 0, number);
}

bool number_read(struct bytes word, char decimal, struct number *number)
{
    *number = (struct number){0};
    bool negative = take_sign(&word);
    if (word.size == 0 || word.size > MOST_DIGITS)
        return false;
    const bool found = word_is_letter(word.data[0])
                           ? read_named(word, number)
                           : read_unsigned(word, decimal, 0, number) ||
                                 read_with_unit(word, decimal, &negative, number);
    if (negative && !isnan(number->value))
        number->value = -number->value;
    return found;
}
