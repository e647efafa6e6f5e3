/* Misra and Gries's method finds the frequent causes: when the table is full, a new message takes
 * one from every count, and causes that reach zero make room. If that ever happened, a second pass
 * counts the survivors exactly. */

#include "report/causes.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/hash_map.h"

/* Of one status. */
struct tally {
    struct ledger *ledger;
    enum task_status status;
    struct cause *items;
    size_t count;
    uint64_t tasks;
    struct hash_map positions; /* from 1 */
    struct buffer pattern;
    bool thinned;
};

/* Where a number such as -1.5e-08 or 1,200 that starts at `at` ends; `at` if none starts there. */
static size_t number_end(struct bytes text, size_t at)
{
    size_t end = at;
    for (const char *joints = "-";; joints = ".,e+-") {
        size_t next = end;
        while (next < text.size && next < end + 2 && text.data[next] &&
               strchr(joints, text.data[next]))
            next++;
        if (next == text.size || !isdigit(text.data[next]))
            return end;
        for (end = next; end < text.size && isdigit(text.data[end]);)
            end++;
    }
}

static struct hash key_of(struct tally *tally, struct bytes message)
{
    tally->pattern.size = 0;
    for (size_t at = 0; at < message.size;) {
        const size_t end = number_end(message, at);
        buffer_add_byte(&tally->pattern, end > at ? '0' : message.data[at]);
        at = end > at ? end : at + 1;
    }
    return hash_bytes(buffer_bytes(&tally->pattern), 0);
}

static bool enter(struct tally *tally, struct cause cause)
{
    uint32_t *position = hash_map_at(&tally->positions, cause.key);
    if (!position)
        return false;
    tally->items[tally->count++] = cause;
    *position = (uint32_t)tally->count;
    return true;
}

static bool thin(struct tally *tally)
{
    hash_map_free(&tally->positions);
    tally->count = 0;
    tally->thinned = true;
    for (size_t i = 0; i < CAUSES_MOST; i++)
        if (--tally->items[i].count > 0 && !enter(tally, tally->items[i]))
            return false;
    return true;
}

static bool count_task(struct tally *tally, uint64_t task, struct bytes message, bool recounting)
{
    const struct cause own = {1, task, key_of(tally, message),
                              .message_hash = hash_short(message, 0)};
    const uint32_t position = hash_map_get(&tally->positions, own.key);
    tally->tasks += !recounting;
    if (position == 0)
        return recounting || (tally->count < CAUSES_MOST ? enter(tally, own) : thin(tally));
    struct cause *cause = &tally->items[position - 1];
    if (cause->count++ == 0)
        *cause = own;
    cause->varies |= cause->message_hash != own.message_hash;
    return true;
}

static bool count_all(struct tally *tally, bool recounting, struct error *error)
{
    for (uint64_t task = 0, left = tally->ledger->counts[tally->status]; left > 0; task++) {
        struct entry entry;
        if (ledger_status(tally->ledger, task) != tally->status)
            continue;
        left--;
        if (!ledger_entry(tally->ledger, task, &entry, error))
            return false;
        if ((tally->status != TASK_OK || entry.outcome.warnings > 0) &&
            (!count_task(tally, task, entry.outcome.message, recounting) || tally->pattern.failed))
            return error_memory(error);
    }
    return true;
}

static int compare(const void *first, const void *second)
{
    const struct cause *a = first;
    const struct cause *b = second;
    if (a->leads != b->leads)
        return b->leads - a->leads;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return (a->task > b->task) - (a->task < b->task);
}

static bool add_status(struct causes *causes, struct ledger *ledger, enum task_status status,
                       struct error *error)
{
    struct tally tally = {ledger, status, .items = causes->items + causes->count};
    bool ok = count_all(&tally, false, error);
    if (ok && tally.thinned) {
        for (size_t i = 0; i < tally.count; i++)
            tally.items[i].count = 0;
        ok = count_all(&tally, true, error);
    }
    qsort(tally.items, tally.count, sizeof *tally.items, compare);
    tally.items[0].leads = true;
    causes->count += tally.count;
    causes->tasks += tally.tasks;
    hash_map_free(&tally.positions);
    buffer_free(&tally.pattern);
    return ok;
}

static struct causes *collect(struct ledger *ledger, enum task_status first, enum task_status last,
                              struct error *error)
{
    struct causes *causes = calloc(1, sizeof *causes);
    if (!causes)
        return error_memory(error), NULL;
    for (enum task_status status = first; status <= last; status++)
        if (!add_status(causes, ledger, status, error))
            return free(causes), NULL;
    qsort(causes->items, causes->count, sizeof *causes->items, compare);
    return causes;
}

struct causes *causes_of_failures(struct ledger *ledger, struct error *error)
{
    return collect(ledger, TASK_ERROR, TASK_CRASH, error);
}

struct causes *causes_of_warnings(struct ledger *ledger, struct error *error)
{
    return collect(ledger, TASK_OK, TASK_OK, error);
}
