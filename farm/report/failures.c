/* Misra and Gries's method finds the frequent groups: when the table is full, a new message takes
 * one from every count, and groups that reach zero make room. If that ever happened, a second pass
 * counts the survivors exactly. */

#include "report/failures.h"

#include <stdlib.h>

enum { SLOTS = 4 * FAILURES_MOST };

struct tally {
    struct failures *failures;
    uint16_t slots[SLOTS]; /* a group + 1, or 0 */
    bool thinned;
};

static uint16_t *find_slot(struct tally *tally, uint64_t key)
{
    size_t at = key % SLOTS;
    while (tally->slots[at] && tally->failures->groups[tally->slots[at] - 1].key != key)
        at = (at + 1) % SLOTS;
    return &tally->slots[at];
}

static void thin(struct tally *tally)
{
    struct failures *failures = tally->failures;
    memset(tally->slots, 0, sizeof tally->slots);
    failures->count = 0;
    for (size_t i = 0; i < FAILURES_MOST; i++) {
        if (--failures->groups[i].count == 0)
            continue;
        failures->groups[failures->count++] = failures->groups[i];
        *find_slot(tally, failures->groups[i].key) = (uint16_t)failures->count;
    }
    tally->thinned = true;
}

static bool count_all(struct tally *tally, struct ledger *ledger, bool may_thin,
                      struct error *error)
{
    struct failures *failures = tally->failures;
    for (uint64_t task = 0, left = ledger_failures(ledger); left > 0; task++) {
        const enum task_status status = ledger_status(ledger, task);
        if (status == TASK_OK || status == TASK_PENDING)
            continue;
        left--;
        struct entry entry;
        if (!ledger_entry(ledger, task, &entry, error))
            return false;
        const uint64_t key = hash_short(entry.outcome.message, status);
        uint16_t *slot = find_slot(tally, key);
        if (*slot) {
            struct failure *group = &failures->groups[*slot - 1];
            if (group->count++ == 0)
                group->task = task;
        } else if (failures->count < FAILURES_MOST) {
            failures->groups[failures->count++] = (struct failure){1, task, key};
            *slot = (uint16_t)failures->count;
        } else if (may_thin) {
            thin(tally);
        }
    }
    return true;
}

static int compare(const void *first, const void *second)
{
    const struct failure *a = first;
    const struct failure *b = second;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return (a->task > b->task) - (a->task < b->task);
}

bool failures_collect(struct failures *failures, struct ledger *ledger, struct error *error)
{
    struct tally tally = {.failures = failures};
    failures->count = 0;
    if (!count_all(&tally, ledger, true, error))
        return false;
    if (tally.thinned) {
        for (size_t i = 0; i < failures->count; i++)
            failures->groups[i].count = 0;
        if (!count_all(&tally, ledger, false, error))
            return false;
    }
    qsort(failures->groups, failures->count, sizeof *failures->groups, compare);
    return true;
}
