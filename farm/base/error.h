#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>

/* Whoever first understands a failure words it: what happened, where, and what to do. */
struct error {
    char text[2048];
};

/* Both return false, so that a function can end with `return error_set(...)`. */
bool error_set(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Appends ": " and the description of errno. */
bool error_system(struct error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline bool error_memory(struct error *error)
{
    error_set(error, "out of memory");
    return false;
}

#endif
