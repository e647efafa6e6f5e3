#ifndef BASE_HOME_H
#define BASE_HOME_H

#include "base/file.h"

/* The program or shared library that holds this code. */
struct path home_self(void);

/* One of rankfarm's own programs: beside this program, or in rankfarm/ beside this library. So an
 * installation can be moved. */
struct path home_program(const char *name);

#endif
