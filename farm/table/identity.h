#ifndef TABLE_IDENTITY_H
#define TABLE_IDENTITY_H

/* A task's identity, from which its random stream comes. A CSV file and a data frame that hold the
 * same table get the same identities. Run directories depend on these values.
 *
 * For a row, add every cell from left to right and call identity_end_row; take the rows in order.
 * For --by or --key, add those columns' values as labels and call identity_end_labels. */

#include "base/hash_map.h"

/* {0} is ready for use, and serves one whole table. */
struct identity {
    struct buffer cells;
    struct hash_map seen;
};

void identity_add_missing(struct identity *identity);
void identity_add_logical(struct identity *identity, bool truth);

/* These take R's NA as missing. A number counts to 15 significant digits, as write.csv and
 * spreadsheets keep it, and a date equals its midnight. */
void identity_add_number(struct identity *identity, double number);
void identity_add_date(struct identity *identity, double days);
void identity_add_time(struct identity *identity, double seconds);

/* Text that by itself spells a missing value, a logical, a number or a date counts as that, so that
 * other rows cannot change a cell's identity by changing its column's type. */
void identity_add_text(struct identity *identity, struct bytes utf8);

/* A --by or --key value, exactly as spelled. From R, spell it as write.csv would: NA is "NA". */
void identity_add_label(struct identity *identity, struct bytes utf8);

/* Both start the next task, and return false if memory ran out. Identical rows are numbered. */
bool identity_end_row(struct identity *identity, struct hash *hash);
bool identity_end_labels(struct identity *identity, struct hash *hash);

/* identity_end_row in two steps, for a caller with other work to do while the second's memory is
 * fetched. Each row takes the second step in its turn. */
bool identity_hash_row(struct identity *identity, struct hash *hash);
bool identity_number_row(struct identity *identity, struct hash *hash);

void identity_free(struct identity *identity);

#endif
