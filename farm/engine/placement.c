#include "engine/placement.h"

static void cut(struct buffer *buffer, size_t at, size_t size)
{
    buffer->size -= size;
    memmove(buffer->data + at, buffer->data + at + size, buffer->size - at);
}

uint32_t task_queue_take(struct task_queue *queue, uint32_t most, size_t bytes,
                         struct buffer *batch)
{
    struct cursor rest = cursor_on(buffer_bytes(&queue->tasks));
    uint32_t count = 0;
    for (; count < most && rest.left > 0 && queue->tasks.size - rest.left < bytes; count++)
        task_skip(&rest, 1);
    if (rest.left == 0) { /* a large task is not copied */
        *batch = queue->tasks;
        queue->tasks = (struct buffer){0};
    } else {
        buffer_add(batch, queue->tasks.data, queue->tasks.size - rest.left);
        buffer_drop(&queue->tasks, queue->tasks.size - rest.left);
    }
    return count;
}

bool task_queue_remove(struct task_queue *queue, uint64_t id)
{
    struct cursor rest = cursor_on(buffer_bytes(&queue->tasks));
    struct task task;
    for (size_t left = rest.left; left > 0 && task_read(&rest, &task); left = rest.left) {
        if (task.id == id) {
            cut(&queue->tasks, queue->tasks.size - left, left - rest.left);
            return true;
        }
    }
    return false;
}

void id_list_add_batch(struct id_list *list, struct bytes batch)
{
    if (list->first >= id_list_count(list) && list->first > 0) {
        buffer_drop(&list->ids, list->first * sizeof(uint64_t));
        list->first = 0;
    }
    struct task task;
    for (struct cursor tasks = cursor_on(batch); tasks.left > 0 && task_read(&tasks, &task);)
        id_list_add(list, task.id);
}

/* The count if it is not there. */
static size_t index_of(const struct id_list *list, uint64_t id)
{
    size_t index = 0;
    while (index < id_list_count(list) && id_list_at(list, index) != id)
        index++;
    return index;
}

bool id_list_has(const struct id_list *list, uint64_t id)
{
    return index_of(list, id) < id_list_count(list);
}

bool id_list_remove(struct id_list *list, uint64_t id)
{
    const size_t index = index_of(list, id);
    if (index == id_list_count(list))
        return false;
    if (index == 0)
        list->first++;
    else
        cut(&list->ids, (list->first + index) * sizeof id, sizeof id);
    return true;
}

void id_list_drop_last(struct id_list *list, size_t count)
{
    list->ids.size -=
        (count < id_list_count(list) ? count : id_list_count(list)) * sizeof(uint64_t);
}
