#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "rundir/blocks.h"
#include "rundir/tasklist.h"
#include "wire/value.h"

struct landmark {
    uint64_t row;
    uint64_t offset;
};

struct tasklist {
    int fd;
    struct path path;
    struct buffer header;
    struct layout layout;
    const char **names;
    size_t *labels;
    uint64_t names_hash;
    uint64_t rows;
    struct buffer landmarks; /* where each block seen so far starts, and the one after them */
    struct buffer storage;
    struct bytes block; /* holds the rows from `first` up to `end` */
    uint64_t first;
    uint64_t end;
    struct cursor cursor; /* at row `next` */
    uint64_t next;
    struct row last; /* row `next` - 1, unless that is before `first` */
};

static bool complain(const struct tasklist *list, enum block_state state, struct error *error)
{
    if (state == BLOCK_UNREADABLE)
        return error_system(error, "cannot read %s", list->path.text);
    return error_set(error, "%s is damaged; the command that made it writes it again",
                     list->path.text);
}

static bool read_layout(struct tasklist *list, struct cursor cursor)
{
    struct layout *layout = &list->layout;
    list->rows = cursor_word(&cursor);
    layout->positional = cursor_byte(&cursor);
    layout->shown = cursor_count(&cursor);
    layout->label_count = cursor_count(&cursor);
    if (layout->label_count > cursor.left ||
        !(list->labels = calloc(layout->label_count + 1, sizeof *list->labels)))
        return false;
    for (size_t i = 0; i < layout->label_count; i++)
        list->labels[i] = cursor_count(&cursor);
    layout->field_count = cursor_count(&cursor);
    if (layout->field_count > cursor.left ||
        !(list->names = calloc(layout->field_count + 1, sizeof *list->names)))
        return false;
    list->names_hash = hash_short((struct bytes){cursor.at, cursor.left}, 0);
    for (size_t i = 0; i < layout->field_count && !cursor.bad; i++) {
        list->names[i] = (const char *)cursor.at;
        cursor_take(&cursor, strnlen(list->names[i], cursor.left) + 1);
    }
    layout->names = list->names;
    layout->labels = list->labels;
    return !cursor.bad && layout->shown <= layout->field_count;
}

/* Takes over `fd`, which is -1 if opening failed. */
static struct tasklist *read_header(int fd, const char *path, struct error *error)
{
    struct tasklist *list = fd < 0 ? NULL : calloc(1, sizeof *list);
    if (!list) {
        error_system(error, "cannot read %s", path);
        if (fd >= 0)
            close(fd);
        return NULL;
    }
    snprintf(list->path.text, sizeof list->path.text, "%s", path);
    list->fd = fd;
    struct block block;
    const enum block_state state = block_read(list->fd, 0, &list->header, &block);
    if (state == BLOCK_WHOLE && block.kind == TASKLIST_HEADER &&
        read_layout(list, cursor_on(block.body))) {
        const struct landmark start = {0, block_end(&block)};
        buffer_add(&list->landmarks, &start, sizeof start);
        return list;
    }
    complain(list, state, error);
    tasklist_close(list);
    return NULL;
}

struct tasklist *tasklist_open(const char *path, struct error *error)
{
    return read_header(open(path, O_RDONLY | O_CLOEXEC), path, error);
}

struct tasklist *tasklist_duplicate(const struct tasklist *list, struct error *error)
{
    return read_header(fcntl(list->fd, F_DUPFD_CLOEXEC, 0), list->path.text, error);
}

void tasklist_close(struct tasklist *list)
{
    if (!list)
        return;
    close(list->fd);
    buffer_free(&list->header);
    buffer_free(&list->landmarks);
    buffer_free(&list->storage);
    free(list->names);
    free(list->labels);
    free(list);
}

const struct layout *tasklist_layout(const struct tasklist *list)
{
    return &list->layout;
}

uint64_t tasklist_rows(const struct tasklist *list)
{
    return list->rows;
}

/* Loads the last known block that starts at or before the row. */
static bool load_towards(struct tasklist *list, uint64_t index, struct error *error)
{
    if (list->landmarks.failed)
        return error_memory(error);
    const struct landmark *landmarks = (const struct landmark *)list->landmarks.data;
    const size_t count = list->landmarks.size / sizeof *landmarks;
    size_t low = 0;
    for (size_t high = count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(landmarks[middle].row <= index ? &low : &high) = middle;
    }

    struct block block;
    list->first = list->end = list->next = landmarks[low].row;
    const enum block_state state =
        block_read(list->fd, landmarks[low].offset, &list->storage, &block);
    if (state != BLOCK_WHOLE || block.kind != TASKLIST_ROWS)
        return complain(list, state, error);
    list->cursor = cursor_on(block.body);
    const uint64_t rows = cursor_word(&list->cursor);
    if (rows == 0 || rows > list->cursor.left)
        return complain(list, BLOCK_DAMAGED, error);
    list->block = (struct bytes){list->cursor.at, list->cursor.left};
    list->end += rows;
    const struct landmark following = {list->end, block_end(&block)};
    if (low + 1 == count)
        buffer_add(&list->landmarks, &following, sizeof following);
    return true;
}

bool tasklist_row(struct tasklist *list, uint64_t index, struct row *row, struct error *error)
{
    while (index < list->first || index >= list->end)
        if (!load_towards(list, index, error))
            return false;
    if (index + 1 < list->next) {
        list->cursor = cursor_on(list->block);
        list->next = list->first;
    }
    for (; list->next <= index; list->next++) {
        list->last.identity =
            list->layout.positional ? (struct hash){list->next + 1, 0} : cursor_hash(&list->cursor);
        list->last.fields = cursor_counted(&list->cursor);
    }
    *row = list->last;
    return !list->cursor.bad || complain(list, BLOCK_DAMAGED, error);
}

struct hash tasklist_fingerprint(const struct tasklist *list, const struct row *row)
{
    return hash_mix(row->identity, hash_short(row->fields, 0), list->names_hash);
}

void tasklist_label(const struct tasklist *list, uint64_t index, const struct row *row,
                    struct buffer *into)
{
    if (list->layout.label_count == 0) {
        uint8_t digits[20];
        size_t at = sizeof digits;
        for (uint64_t number = index + 1; number > 0; number /= 10)
            digits[--at] = (uint8_t)('0' + number % 10);
        buffer_add(into, digits + at, sizeof digits - at);
    }
    for (size_t i = 0; i < list->layout.label_count; i++) {
        struct cursor fields = cursor_on(row->fields);
        struct value value = {0};
        for (size_t field = 0; field <= list->labels[i] && !fields.bad; field++)
            value_read(&fields, &value);
        struct cursor items = cursor_on(value.items);
        if (i > 0)
            buffer_add_byte(into, '/');
        if (value.type == VALUE_TEXT)
            buffer_add_bytes(into, value_next_text(&items, NULL));
    }
}
