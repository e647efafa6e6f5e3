#ifndef READER_SCHEMA_H
#define READER_SCHEMA_H

/* A file's columns, with the parts that --by, --key, --order, --seed-by and --types give them. */

#include "table/identity.h"
#include "table/reader/column.h"
#include "table/reader/csv_file.h"

struct schema {
    size_t count;
    const char *const *names;
    struct column *columns;
    size_t *labels;
    size_t label_count;
    size_t *order;
    size_t order_count;
    size_t *seeds; /* in the order of their names */
    size_t seed_count;
    size_t *regressors;
    size_t regressor_count;
    bool partial; /* as in table_options */
};

/* Whether a flag asks for the column of row names. */
bool schema_wants_row_names(const struct table_options *options);

/* The file must outlive the schema. Call schema_free after a failure too. */
bool schema_make(struct schema *schema, const char *const *names, size_t count,
                 const struct settings *settings, const struct table_options *options,
                 struct error *error);

bool schema_find(const struct schema *schema, const char *name, const char *flag, size_t *index,
                 struct error *error);

/* The identity that a row's --by or --key cells give. False if memory ran out. */
bool schema_hash_labels(const struct schema *schema, const struct csv_cell *cells,
                        struct identity *identity, struct hash *hash);

/* Appends those cells, joined by '/', for a message. */
void schema_show_labels(const struct schema *schema, const struct csv_cell *cells,
                        struct buffer *out);

void schema_free(struct schema *schema);

#endif
