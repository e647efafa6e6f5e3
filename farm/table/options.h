#ifndef TABLE_OPTIONS_H
#define TABLE_OPTIONS_H

/* What is asked of the CSV reader, and the columns that it finds. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The flags as the user typed them; NULL or 0 where absent. */
struct table_options {
    const char *path;
    const char *by;      /* comma-separated column names, as are the next two */
    const char *key;     /* never together with `by` */
    const char *order;   /* only with `by`, unless `whole` */
    const char *seed_by; /* with `by`, only columns of it */
    bool whole;          /* with no `by`, the whole file is one group */
    bool series;         /* the file is to be forecast; see roles.h */
    const char *value;
    const char *xreg;
    bool valueless;     /* without `value`, the series have no column of values */
    bool partial;       /* the file may lack columns that `by` and `types` name */
    bool wide;          /* a row is a series; see wide.h */
    bool absent_blanks; /* with `wide`, an empty cell gives no row */
    const char *separator;
    const char *decimal;
    const char *skip;
    const char *encoding;
    const char *date_format;
    const char *const *na;
    size_t na_count;
    const char *const *types;
    size_t type_count;
    bool (*must_stop)(void); /* asked now and then; true fails the reading */
};

enum column_type { COLUMN_LOGICAL, COLUMN_DOUBLE, COLUMN_DATE, COLUMN_TIME, COLUMN_TEXT };

#define TABLE_NO_COLUMN SIZE_MAX

struct table_columns {
    size_t count;
    const char *const *names;
    const enum column_type *types;
    const size_t *labels; /* the --by or --key columns, in the order given */
    size_t label_count;
    const size_t *seeds; /* those of --seed-by, in the order of their names */
    size_t seed_count;
    bool grouped;
    size_t order; /* these and the rest only in a file of series */
    size_t value;
    const size_t *regressors;
    size_t regressor_count;
};

#endif
