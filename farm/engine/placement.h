#ifndef ENGINE_PLACEMENT_H
#define ENGINE_PLACEMENT_H

/* Where each task is between the source and the sink: waiting at the master, or held by a worker.
 * {0} is empty for both. When memory runs out, the buffer within says so. */

#include "wire/records.h"

/* Tasks that wait at the master, in order. */
struct task_queue {
    struct buffer tasks;
};

/* Moves up to `most` tasks, and about `bytes` at the most, into an empty batch. */
uint32_t task_queue_take(struct task_queue *queue, uint32_t most, size_t bytes,
                         struct buffer *batch);
bool task_queue_remove(struct task_queue *queue, uint64_t id);

/* Tasks' ids, in order. Removing the first is quick. */
struct id_list {
    struct buffer ids;
    size_t first;
};

void id_list_add_batch(struct id_list *list, struct bytes batch);
bool id_list_has(const struct id_list *list, uint64_t id);
bool id_list_remove(struct id_list *list, uint64_t id);
void id_list_drop_last(struct id_list *list, size_t count);

static inline void id_list_add(struct id_list *list, uint64_t id)
{
    put_word(&list->ids, id);
}

static inline size_t id_list_count(const struct id_list *list)
{
    return list->ids.size / sizeof(uint64_t) - list->first;
}

static inline uint64_t id_list_at(const struct id_list *list, size_t index)
{
    uint64_t id;
    memcpy(&id, list->ids.data + (list->first + index) * sizeof id, sizeof id);
    return id;
}

#endif
