#ifndef VECTORS_H
#define VECTORS_H

/* R vectors made of cells, whose types may differ from task to task. */

#include "package.h"
#include "table/cell.h"

/* What a column has held so far; {0} is nothing. */
struct kind {
    enum cell_type type;
    bool settled; /* by a cell that is not missing */
    double unit;  /* of the first duration */
};

/* Logicals, integers, doubles and complex numbers widen as in c(), and so do dates to times. Any
 * other mixture is text. */
void kind_admit(struct kind *kind, const struct cell *cell);

/* All NA, and with the class that the kind has. */
SEXP vector_new(const struct kind *kind, R_xlen_t length);

/* The kind must have admitted the cell. `spelling` is scratch space. */
void vector_set(SEXP vector, const struct kind *kind, R_xlen_t index, const struct cell *cell,
                struct buffer *spelling);

#endif
