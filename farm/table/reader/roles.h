#ifndef READER_ROLES_H
#define READER_ROLES_H

/* The columns of a file of series: one of values, perhaps one that orders them, regressors, and
 * others, which are left unread. */

#include "table/reader/column_stats.h"
#include "table/reader/schema.h"

/* Between the stats and the typing. Where no flag names a column, the only one that suits does. */
bool roles_assign(struct schema *schema, const struct column_stats *censuses,
                  const struct table_options *options, struct table_columns *columns,
                  struct error *error);

/* After the typing. */
bool roles_check(struct schema *schema, const struct table_columns *columns, struct error *error);

#endif
