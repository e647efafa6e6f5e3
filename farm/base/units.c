#include "base/units.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char digits[] = "0123456789";

/* A plain decimal: no sign, exponent or hexadecimal. */
static bool take_number(const char **text, double *number)
{
    char copy[24] = {0};
    const size_t length = strspn(*text, "0123456789.");
    if (length == 0 || length >= sizeof copy)
        return false;
    char *end;
    *number = strtod(memcpy(copy, *text, length), &end);
    *text += length;
    return *end == '\0';
}

static bool parse_clock(const char *text, double *seconds)
{
    static const double scales[] = {86400, 3600, 60, 1};
    static const char separators[] = "-::";
    for (size_t i = strchr(text, '-') ? 0 : 1; i < 4; i++) {
        double number;
        if (!take_number(&text, &number) || *text++ != separators[i])
            return false;
        *seconds += number * scales[i];
    }
    return true;
}

bool units_parse_duration(const char *text, double *seconds)
{
    static const struct {
        const char *name;
        double scale;
    } units[] = {{"ms", 1e-3}, {"min", 60}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}};
    const size_t count = sizeof units / sizeof *units;

    *seconds = 0;
    if (strchr(text, ':'))
        return parse_clock(text, seconds) && *seconds < 1e9;
    if (text[strspn(text, "0123456789.")] == '\0')
        return take_number(&text, seconds) && *seconds < 1e9;
    while (*text) {
        double number;
        size_t i = 0;
        if (!take_number(&text, &number))
            return false;
        while (i < count && strncasecmp(text, units[i].name, strlen(units[i].name)) != 0)
            i++;
        if (i == count)
            return false;
        text += strlen(units[i].name);
        *seconds += number * units[i].scale;
    }
    return *seconds < 1e9;
}

bool units_parse_size(const char *text, uint64_t *bytes)
{
    static const char prefixes[] = "KMGT";
    double number;
    if (!take_number(&text, &number) || !*text)
        return false;
    const char *prefix = strchr(prefixes, toupper((unsigned char)*text++));
    if (!prefix || (*text && strcasecmp(text, "B") != 0 && strcasecmp(text, "iB") != 0))
        return false;
    number = ldexp(number, 10 * (int)(prefix - prefixes + 1));
    *bytes = number < 1e18 ? (uint64_t)number : 0;
    return number < 1e18;
}

bool units_parse_count(const char *text, uint64_t *count)
{
    errno = 0;
    *count = strtoull(text, NULL, 10);
    return *text && text[strspn(text, digits)] == '\0' && errno == 0;
}

struct phrase units_duration(double seconds)
{
    struct phrase phrase;
    const unsigned whole = (unsigned)fmin(fmax(seconds, 0) + 0.5, 4e9);
    if (seconds < 0.01)
        snprintf(phrase.text, sizeof phrase.text, "%.2g ms", seconds * 1e3);
    else if (whole < 60)
        snprintf(phrase.text, sizeof phrase.text, "%.2g s", seconds);
    else if (whole < 3600)
        snprintf(phrase.text, sizeof phrase.text, "%u min %u s", whole / 60, whole % 60);
    else
        snprintf(phrase.text, sizeof phrase.text, "%u h %u min", whole / 3600, whole / 60 % 60);
    return phrase;
}

struct phrase units_size(uint64_t bytes)
{
    static const char *const names[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    struct phrase phrase;
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 1024 && unit < 4; unit++)
        size /= 1024;
    snprintf(phrase.text, sizeof phrase.text, size < 100 ? "%.3g %s" : "%.0f %s", size,
             names[unit]);
    return phrase;
}

struct phrase units_count(uint64_t count)
{
    char plain[24];
    struct phrase phrase = {{0}};
    const int length = snprintf(plain, sizeof plain, "%" PRIu64, count);
    for (int from = 0, to = 0; from < length; from++) {
        if (from > 0 && (length - from) % 3 == 0)
            phrase.text[to++] = ',';
        phrase.text[to++] = plain[from];
    }
    return phrase;
}
