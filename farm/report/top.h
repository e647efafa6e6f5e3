#ifndef REPORT_TOP_H
#define REPORT_TOP_H

/* The few tasks that have the most of something, largest first. */

#include <stddef.h>
#include <stdint.h>

enum { TOP_MOST = 100 };

struct top {
    size_t room; /* from 1 to TOP_MOST */
    size_t count;
    struct ranked {
        uint64_t task;
        double amount;
    } items[TOP_MOST];
};

static inline void top_offer(struct top *top, uint64_t task, double amount)
{
    if (top->count == top->room && amount <= top->items[top->count - 1].amount)
        return;
    top->count += top->count < top->room;
    size_t at = top->count - 1;
    for (; at > 0 && top->items[at - 1].amount < amount; at--)
        top->items[at] = top->items[at - 1];
    top->items[at] = (struct ranked){task, amount};
}

#endif
