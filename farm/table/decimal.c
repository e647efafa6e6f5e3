/* A double is scaled to 17 digits in long double arithmetic, which is right to a few thousandths of
 * the gap between doubles. The first of its 15, 16 and 17 digit roundings that lies well inside
 * that gap is written, so a reader that errs a little, as R's does, still finds the same double. */

#include "table/decimal.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

_Static_assert(LDBL_MANT_DIG >= 64, "scaling needs 11 more bits than a double has");

#define MARGIN (1.0 / 32)

enum { LAST_EXACT_POWER = 27 };

static const long double powers[LAST_EXACT_POWER + 1] = {
    1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
    1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
    1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};

/* digits * 10^exponent */
struct decimal {
    uint64_t digits;
    int exponent;
};

static long double scale(long double number, int exponent)
{
    const int size = abs(exponent);
    const long double power = size <= LAST_EXACT_POWER ? powers[size] : powl(10, size);
    return exponent < 0 ? number / power : number * power;
}

static struct decimal trimmed(uint64_t digits, int exponent)
{
    for (; digits % 10000 == 0; digits /= 10000)
        exponent += 4;
    for (; digits % 10 == 0; digits /= 10)
        exponent++;
    return (struct decimal){digits, exponent};
}

/* Settles a short decimal near the edge of the gap. Where the power of ten is exact, `scale` is
 * the arithmetic of R's reader. */
static bool reads_back(struct decimal decimal, double number, enum decimal_reader reader)
{
    char text[48];
    snprintf(text, sizeof text, "%llue%d", (unsigned long long)decimal.digits, decimal.exponent);
    if (strtod(text, NULL) != number)
        return false;
    return reader == DECIMAL_FOR_EXACT ||
           (abs(decimal.exponent) <= LAST_EXACT_POWER &&
            (double)scale(decimal.digits, decimal.exponent) == number);
}

/* For a positive number that is far from the ends of the range. */
static struct decimal shorten(double number, enum decimal_reader reader)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    const uint64_t mantissa = (bits & ((UINT64_C(1) << 52) - 1)) | UINT64_C(1) << 52;
    /* 78913 / 2^18 is the logarithm of 2. */
    int exponent = ((((int)(bits >> 52) - 1023) * 78913) >> 18) - 16;
    long double scaled = scale(number, -exponent);
    if (scaled >= 1e17L)
        scaled = scale(number, -++exponent);
    const uint64_t nearest = (uint64_t)llrintl(scaled);
    const double rest = (double)(scaled - (long double)(int64_t)nearest);
    const double above = (double)scaled / (double)mantissa / 2;
    const double below = mantissa == UINT64_C(1) << 52 ? above / 2 : above;

    for (uint64_t unit = 100; unit > 1; unit /= 10) {
        const uint64_t rounded = (nearest + unit / 2 - (rest < 0)) / unit * unit;
        const double error = (double)(int64_t)(rounded - nearest) - rest;
        const double share = error < 0 ? -error / below : error / above;
        if (share < 1 - MARGIN || (unit == 100 && share < 1 + MARGIN &&
                                   reads_back(trimmed(rounded, exponent), number, reader)))
            return trimmed(rounded, exponent);
    }
    return trimmed(nearest, exponent);
}

static size_t count_digits(uint64_t number)
{
    static const uint64_t least[] = {0,
                                     10U,
                                     100U,
                                     1000U,
                                     10000U,
                                     100000U,
                                     1000000U,
                                     10000000U,
                                     100000000U,
                                     1000000000U,
                                     10000000000U,
                                     100000000000U,
                                     1000000000000U,
                                     10000000000000U,
                                     100000000000000U,
                                     1000000000000000U,
                                     10000000000000000U,
                                     100000000000000000U,
                                     1000000000000000000U,
                                     10000000000000000000U};
    /* 1233 / 2^12 is the logarithm of 2. */
    const size_t guess = (size_t)(64 - __builtin_clzll(number | 1)) * 1233 >> 12;
    return guess + (number >= least[guess]);
}

/* Writes the last `width` digits, and returns the number without them. */
static inline uint64_t spell(uint8_t *start, uint64_t number, size_t width)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    for (; width >= 2; number /= 100)
        memcpy(start + (width -= 2), pairs + number % 100 * 2, 2);
    if (width == 0)
        return number;
    *start = (uint8_t)('0' + number % 10);
    return number / 10;
}

void decimal_put_padded(struct buffer *into, uint64_t number, size_t width)
{
    if (buffer_reserve(into, width)) {
        into->size += width;
        spell(into->data + into->size - width, number, width);
    }
}

void decimal_put_integer(struct buffer *into, int64_t number)
{
    const uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
    if (number < 0)
        buffer_add_byte(into, '-');
    decimal_put_padded(into, size, count_digits(size));
}

static void put_plain(struct buffer *into, struct decimal decimal)
{
    const size_t digits = count_digits(decimal.digits);
    const size_t places = (size_t)abs(decimal.exponent);
    if (decimal.exponent >= 0) {
        decimal_put_padded(into, decimal.digits, digits);
        decimal_put_padded(into, 0, places);
        return;
    }
    const size_t whole = digits > places ? digits - places : 1;
    if (!buffer_reserve(into, whole + 1 + places))
        return;
    uint8_t *start = into->data + into->size;
    into->size += whole + 1 + places;
    start[whole] = '.';
    spell(start, spell(start + whole + 1, decimal.digits, places), whole);
}

void decimal_put_fixed(struct buffer *into, uint64_t units, size_t places)
{
    put_plain(into, units ? trimmed(units, -(int)places) : (struct decimal){0});
}

static void put_scientific(struct buffer *into, struct decimal decimal)
{
    const int places = (int)count_digits(decimal.digits) - 1;
    const int exponent = decimal.exponent + places;
    put_plain(into, (struct decimal){decimal.digits, -places});
    buffer_add_text(into, exponent < 0 ? "e-" : "e+");
    decimal_put_padded(into, (uint64_t)abs(exponent), abs(exponent) < 100 ? 2 : 3);
}

void decimal_put(struct buffer *into, double number, enum decimal_reader reader)
{
    const double size = fabs(number);
    if (size <= 0x1p53 && number == (double)(int64_t)number) {
        decimal_put_integer(into, (int64_t)number);
    } else if (!isfinite(number)) {
        buffer_add_text(into, isnan(number) ? "NaN" : number < 0 ? "-Inf" : "Inf");
    } else if (size < 1e-290 || size > 1e290) {
        buffer_printf(into, "%.17g", number);
    } else {
        if (number < 0)
            buffer_add_byte(into, '-');
        (size >= 1e-5 && size < 0x1p53 ? put_plain : put_scientific)(into, shorten(size, reader));
    }
}
