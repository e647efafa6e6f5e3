#ifndef READER_NUMBER_H
#define READER_NUMBER_H

/* Numbers as people and spreadsheets spell them. */

#include "base/buffer.h"

#define NUMBER_LARGEST_WHOLE 9007199254740992.0 /* 2^53 */

/* The powers of ten that a double holds exactly. */
enum { NUMBER_LAST_POWER = 22 };
extern const double number_powers[NUMBER_LAST_POWER + 1];

enum {
    NUMBER_CODE = 1,    /* 007, or too long or large for a double: the value loses something */
    NUMBER_GROUPED = 2, /* 1,234.5 or 1 234 */
    NUMBER_UNIT = 4,    /* 5%, which is 0.05; $5; (5), which is -5 */
};

struct number {
    double value;
    unsigned unusual;
    bool marked; /* has a point or a comma, so that the decimal mark matters */
};

/* Reads a trimmed cell, rounding correctly. `decimal` is '.' or ','. */
bool number_read(struct bytes word, char decimal, struct number *number);

#endif
