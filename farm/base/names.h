#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include <stdbool.h>
#include <stddef.h>

enum { NAME_ABSENT = -1, NAME_AMBIGUOUS = -2 };

/* The index of `wanted`: an exact match, or else the only one that ignores case and spaces. */
int names_find(const char *const *names, size_t count, const char *wanted);

/* Whether `part` stands in `name`, ignoring case, spaces and accents. */
bool names_contain(const char *name, const char *part);

/* The name that `wanted` is most likely a misspelling of, or NULL if none is close. */
const char *names_nearest(const char *const *names, size_t count, const char *wanted);

#endif
