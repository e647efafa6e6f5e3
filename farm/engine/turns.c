#include "engine/turns.h"

enum { NOBODY = -1 };

struct turn {
    struct hash key;
    int rank; /* whose it is; an interpreter has at most one */
    bool done;
};

struct waiter {
    struct hash key;
    struct asker asker;
};

static struct turn *turn_at(const struct turns *turns, size_t index)
{
    return index < turns->keys.size / sizeof(struct turn) ? (struct turn *)turns->keys.data + index
                                                          : NULL;
}

static struct turn *find_turn(const struct turns *turns, struct hash key)
{
    struct turn *turn;
    for (size_t i = 0; (turn = turn_at(turns, i)) && !hash_equal(turn->key, key); i++)
        continue;
    return turn;
}

/* False if the asker must wait. */
static bool answer(struct turn *turn, struct master *master, struct asker asker)
{
    if (turn->rank != NOBODY)
        return false;
    if (!turn->done)
        turn->rank = asker.rank;
    master_answer(master, asker, bytes_of(turn->done ? "" : "yours"));
    return true;
}

static void take_request(struct turns *turns, struct master *master, struct waiter waiter)
{
    if (!find_turn(turns, waiter.key))
        buffer_add(&turns->keys, &(struct turn){waiter.key, NOBODY, false}, sizeof(struct turn));
    if (!turns->keys.failed && !answer(find_turn(turns, waiter.key), master, waiter.asker))
        buffer_add(&turns->waiters, &waiter, sizeof waiter);
    if (turns->keys.failed || turns->waiters.failed)
        master_stop(master, RUN_REFUSED, "the master ran out of memory");
}

/* The rank's interpreter no longer has a turn, or waits for one. */
static void release(struct turns *turns, struct master *master, int rank, bool succeeded)
{
    struct turn *turn;
    for (size_t i = 0; (turn = turn_at(turns, i)); i++)
        if (turn->rank == rank)
            *turn = (struct turn){turn->key, NOBODY, succeeded};
    struct waiter *waiters = (struct waiter *)turns->waiters.data;
    size_t kept = 0;
    for (size_t i = 0; i < turns->waiters.size / sizeof *waiters; i++)
        if (waiters[i].asker.rank != rank &&
            !answer(find_turn(turns, waiters[i].key), master, waiters[i].asker))
            waiters[kept++] = waiters[i];
    turns->waiters.size = kept * sizeof *waiters;
}

bool turns_hear(struct turns *turns, struct master *master, const struct inquiry *inquiry)
{
    struct cursor body = cursor_on(inquiry->body);
    if (inquiry->topic == TOPIC_TURN)
        take_request(turns, master, (struct waiter){cursor_hash(&body), inquiry->asker});
    else if (inquiry->topic == TOPIC_TURN_OVER || inquiry->topic == TOPIC_INTERPRETER_ENDED)
        release(turns, master, inquiry->asker.rank, cursor_byte(&body) == 1);
    return inquiry->topic == TOPIC_TURN || inquiry->topic == TOPIC_TURN_OVER;
}

void turns_free(struct turns *turns)
{
    buffer_free(&turns->keys);
    buffer_free(&turns->waiters);
}
