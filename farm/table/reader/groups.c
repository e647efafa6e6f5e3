#include "table/reader/groups.h"

#include <stdlib.h>

static size_t *ends(const struct groups *groups)
{
    return (size_t *)groups->ends.data;
}

static bool encode(struct groups *groups, const struct csv_row *row)
{
    groups->row.size = 0;
    for (size_t i = 0; i < row->count; i++) {
        put_count(&groups->row, row->cells[i].text.size << 1 | row->cells[i].quoted);
        buffer_add_bytes(&groups->row, row->cells[i].text);
    }
    return !groups->row.failed;
}

/* The group's entry in `ends`. It is added while measuring; NULL if it cannot be. */
static size_t *find(struct groups *groups, struct hash identity)
{
    const uint32_t number = grouping_number(&groups->numbers, identity);
    if (number > groups->count && !groups->packed) {
        buffer_add(&groups->ends, &(size_t){0}, sizeof(size_t));
        groups->count++;
    }
    return number == 0 || number > groups->count || groups->ends.failed ? NULL
                                                                        : &ends(groups)[number - 1];
}

bool groups_measure(struct groups *groups, struct hash identity, const struct csv_row *row)
{
    size_t *size = find(groups, identity);
    if (!size || !encode(groups, row))
        return false;
    *size += groups->row.size;
    return true;
}

bool groups_begin_packing(struct groups *groups)
{
    for (size_t i = 0; i < groups->count; i++) {
        const size_t size = ends(groups)[i];
        ends(groups)[i] = groups->size;
        groups->size += size;
    }
    groups->packed = calloc(groups->size + 1, 1);
    return groups->packed != NULL;
}

bool groups_pack(struct groups *groups, struct hash identity, const struct csv_row *row)
{
    size_t *end = find(groups, identity);
    if (!end || !encode(groups, row) || groups->row.size > groups->size - *end)
        return false;
    memcpy(groups->packed + *end, groups->row.data, groups->row.size);
    *end += groups->row.size;
    return true;
}

void groups_end_packing(struct groups *groups)
{
    grouping_free(&groups->numbers);
    buffer_free(&groups->row);
}

struct bytes groups_cells(const struct groups *groups, size_t group)
{
    const size_t start = group > 0 ? ends(groups)[group - 1] : 0;
    const size_t end = ends(groups)[group];
    return (struct bytes){groups->packed + start, end > start ? end - start : 0};
}

void groups_free(struct groups *groups)
{
    groups_end_packing(groups);
    buffer_free(&groups->ends);
    free(groups->packed);
}
