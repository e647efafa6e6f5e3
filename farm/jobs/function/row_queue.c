#include "jobs/function/row_queue.h"

#include <stdlib.h>

struct row_block {
    struct row_block *next;
    struct buffer body;
    struct cursor rest;
    uint64_t index; /* of the next row */
};

bool row_queue_add(struct row_queue *queue, struct buffer *body)
{
    struct row_block *block = malloc(sizeof *block);
    if (!block)
        return false;
    *block = (struct row_block){.body = *body, .rest = cursor_on(buffer_bytes(body))};
    queue->bytes += body->size;
    *body = (struct buffer){0};
    block->index = cursor_word(&block->rest);
    *(queue->first ? &queue->last->next : &queue->first) = block;
    queue->last = block;
    return true;
}

static void drop_first(struct row_queue *queue)
{
    struct row_block *block = queue->first;
    queue->first = block->next;
    queue->bytes -= block->body.size;
    buffer_free(&block->body);
    free(block);
}

bool row_queue_take(struct row_queue *queue, uint64_t *index, struct row *row)
{
    while (queue->first && queue->first->rest.left == 0)
        drop_first(queue);
    struct row_block *block = queue->first;
    if (!block)
        return false;
    *index = block->index++;
    row->identity = queue->positional ? (struct hash){*index + 1, 0} : cursor_hash(&block->rest);
    row->fields = cursor_counted(&block->rest);
    return true;
}

void row_queue_free(struct row_queue *queue)
{
    while (queue->first)
        drop_first(queue);
}
