#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "rundir/blocks.h"
#include "rundir/tasklist.h"
#include "wire/cursor.h"

enum { BLOCK_SIZE = 32 << 10 };

/* Both kinds of block begin with a number of rows, for which `start` has room. */
static void write_block(struct tasklist_writer *writer, uint32_t kind, uint64_t rows,
                        struct buffer *start, struct bytes rest)
{
    if (start->failed)
        writer->cause = ENOMEM;
    if (writer->cause)
        return;
    uint8_t room[BLOCK_HEAD_SIZE];
    struct buffer head = {room, 0, sizeof room, false};
    memcpy(start->data, &rows, sizeof rows);
    block_put_head(&head, kind, buffer_bytes(start), rest);
    if (!(file_write_all(writer->fd, buffer_bytes(&head)) &&
          file_write_all(writer->fd, buffer_bytes(start)) && file_write_all(writer->fd, rest)))
        writer->cause = errno;
}

void tasklist_begin(struct tasklist_writer *writer, int fd, const char *name,
                    const struct layout *layout)
{
    *writer = (struct tasklist_writer){.fd = fd, .name = name, .positional = layout->positional};
    struct buffer *header = &writer->header;
    put_word(header, 0);
    put_word(&writer->block, 0);
    buffer_add_byte(header, layout->positional);
    put_count(header, layout->shown);
    put_count(header, layout->label_count);
    for (size_t i = 0; i < layout->label_count; i++)
        put_count(header, layout->labels[i]);
    put_count(header, layout->field_count);
    for (size_t i = 0; i < layout->field_count; i++)
        buffer_add(header, layout->names[i], strlen(layout->names[i]) + 1);
    write_block(writer, TASKLIST_HEADER, 0, header, (struct bytes){0});
}

/* The last row's fields may be huge, so they are written from where they are. */
static void flush_rows(struct tasklist_writer *writer, struct bytes last_fields)
{
    if (writer->block_rows > 0)
        write_block(writer, TASKLIST_ROWS, writer->block_rows, &writer->block, last_fields);
    writer->block.size = sizeof(uint64_t);
    writer->block_rows = 0;
}

void tasklist_add(struct tasklist_writer *writer, const struct row *row)
{
    if (!writer->positional)
        put_hash(&writer->block, row->identity);
    put_count(&writer->block, row->fields.size);
    writer->rows++;
    writer->block_rows++;
    if (writer->block.size + row->fields.size >= BLOCK_SIZE)
        flush_rows(writer, row->fields);
    else
        buffer_add_bytes(&writer->block, row->fields);
}

bool tasklist_end(struct tasklist_writer *writer, struct error *error)
{
    flush_rows(writer, (struct bytes){0});
    if (!writer->cause && lseek(writer->fd, 0, SEEK_SET) != 0)
        writer->cause = errno;
    write_block(writer, TASKLIST_HEADER, writer->rows, &writer->header, (struct bytes){0});
    buffer_free(&writer->header);
    buffer_free(&writer->block);
    errno = writer->cause;
    return !writer->cause || error_system(error, "cannot write %s", writer->name);
}
