#ifndef SUPERVISOR_OUTBOX_H
#define SUPERVISOR_OUTBOX_H

/* The next report: whole records, and then perhaps the start of one that the interpreter is still
 * writing. The supervisor can add records of its own only when there is no such start. {0} is
 * empty. */

#include "wire/records.h"

struct outbox {
    struct buffer records;
    size_t whole;
    double due;
};

/* Counts the records up to the offset `whole` as whole. An urgent report is due at once. */
void outbox_commit(struct outbox *outbox, size_t whole, bool urgent);

/* These add a record. */
void outbox_add(struct outbox *outbox, enum record_kind kind, struct bytes body);
void outbox_add_numbered(struct outbox *outbox, enum record_kind kind, uint64_t number,
                         struct bytes rest);
void outbox_add_result(struct outbox *outbox, uint64_t task, const struct outcome *outcome);
void outbox_add_note(struct outbox *outbox, uint64_t task, enum topic topic, struct bytes body);

/* The bytes of the record that is not yet whole. */
static inline struct bytes outbox_unfinished(const struct outbox *outbox)
{
    const size_t size = outbox->records.size - outbox->whole;
    return (struct bytes){size > 0 ? outbox->records.data + outbox->whole : NULL, size};
}

static inline void outbox_drop_unfinished(struct outbox *outbox)
{
    outbox->records.size = outbox->whole;
}

bool outbox_is_full(const struct outbox *outbox);

/* Swaps a report that is due into `report`, which must be empty. */
bool outbox_take(struct outbox *outbox, struct buffer *report);

void outbox_clear(struct outbox *outbox);

#endif
