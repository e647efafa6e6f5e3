#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "rundir/blocks.h"
#include "rundir/tasklist.h"
#include "wire/cursor.h"

enum { BLOCK_SIZE = 32 << 10 };

static void write_block(struct tasklist_writer *writer, uint32_t kind, struct bytes first,
                        struct bytes second)
{
    uint8_t room[BLOCK_HEAD_SIZE + 16];
    struct buffer head = {room, 0, sizeof room, false};
    block_put_head(&head, kind, first, second);
    buffer_add_bytes(&head, first);
    if (!writer->cause &&
        !(file_write_all(writer->fd, buffer_bytes(&head)) && file_write_all(writer->fd, second)))
        writer->cause = errno;
}

/* Both kinds of block begin with a number of rows. */
static void write_counted(struct tasklist_writer *writer, uint32_t kind, uint64_t rows,
                          const struct buffer *rest)
{
    if (rest->failed)
        writer->cause = ENOMEM;
    write_block(writer, kind, (struct bytes){(const uint8_t *)&rows, sizeof rows},
                buffer_bytes(rest));
}

void tasklist_begin(struct tasklist_writer *writer, int fd, const char *name,
                    const struct layout *layout)
{
    *writer = (struct tasklist_writer){.fd = fd, .name = name, .positional = layout->positional};
    struct buffer *header = &writer->header;
    buffer_add_byte(header, layout->positional);
    put_count(header, layout->shown);
    put_count(header, layout->label_count);
    for (size_t i = 0; i < layout->label_count; i++)
        put_count(header, layout->labels[i]);
    put_count(header, layout->field_count);
    for (size_t i = 0; i < layout->field_count; i++)
        buffer_add(header, layout->names[i], strlen(layout->names[i]) + 1);
    write_counted(writer, TASKLIST_HEADER, 0, header);
}

static void flush_rows(struct tasklist_writer *writer)
{
    if (writer->block_rows > 0)
        write_counted(writer, TASKLIST_ROWS, writer->block_rows, &writer->block);
    buffer_clear(&writer->block);
    writer->block_rows = 0;
}

void tasklist_add(struct tasklist_writer *writer, const struct row *row)
{
    if (!writer->positional)
        put_hash(&writer->block, row->identity);
    put_counted(&writer->block, row->fields);
    writer->rows++;
    writer->block_rows++;
    if (writer->block.size >= BLOCK_SIZE)
        flush_rows(writer);
}

bool tasklist_end(struct tasklist_writer *writer, struct error *error)
{
    flush_rows(writer);
    if (!writer->cause && lseek(writer->fd, 0, SEEK_SET) != 0)
        writer->cause = errno;
    write_counted(writer, TASKLIST_HEADER, writer->rows, &writer->header);
    buffer_free(&writer->header);
    buffer_free(&writer->block);
    errno = writer->cause;
    return !writer->cause || error_system(error, "cannot write %s", writer->name);
}
