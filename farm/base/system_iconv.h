#ifndef BASE_SYSTEM_ICONV_H
#define BASE_SYSTEM_ICONV_H

/* The C library's iconv, as POSIX declares it. Under conda, Spack or EasyBuild, <iconv.h> can be
 * that of GNU libiconv, which needs a library of its own and spells accents differently. */

#include <stddef.h>

typedef struct converter *iconv_t;

iconv_t iconv_open(const char *to, const char *from);
size_t iconv(iconv_t converter, char **from, size_t *left, char **to, size_t *room);
int iconv_close(iconv_t converter);

#endif
