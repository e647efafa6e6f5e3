#ifndef BASE_UNITS_H
#define BASE_UNITS_H

#include <stdbool.h>
#include <stdint.h>

/* "90" (seconds), "250ms", "90s", "5m", "1.5h", "2d", "1h30m", "4:00:00" or "1-12:00:00". */
bool units_parse_duration(const char *text, double *seconds);

/* "512M", "4G", "1.5GB" or "2GiB", all in powers of 1024. The unit is required. */
bool units_parse_size(const char *text, uint64_t *bytes);

/* Decimal digits alone. */
bool units_parse_count(const char *text, uint64_t *count);

struct phrase {
    char text[32];
};

struct phrase units_duration(double seconds); /* "0.42 s", "3 min 5 s", "2 h 10 min" */
struct phrase units_size(uint64_t bytes);     /* "512 MiB" */
struct phrase units_count(uint64_t count);    /* "1,000,000" */

#endif
