#ifndef READER_TYPING_H
#define READER_TYPING_H

#include "table/reader/column_stats.h"

/* Fixes each column's type and reading from its stats. Where a column could be misread, it refuses
 * or prints a note that names a cell and the flag that settles it. */
bool typing_decide(struct column *columns, const struct column_stats *censuses, size_t count,
                   char separator, struct error *error);

/* The type and reading of a cell that stands alone. Whatever would be in doubt is text. */
void typing_decide_alone(struct column *column, struct bytes text);

#endif
