#include <errno.h>
#include <stdlib.h>

#include "base/file.h"
#include "rundir/journal.h"

/* Tasks in input order lie in a few runs through the file, about one a worker, and anywhere at all
 * if the input was reordered. Small pages suit the second case and many of them the first. */
enum { PAGE_SIZE = 8 << 10, OVERLAP = 512, PAGES = 512, FILE_STRIDE = 197 };

struct page {
    uint32_t file;
    uint64_t start;
    size_t size;
    uint8_t data[PAGE_SIZE + OVERLAP];
};

struct journal_cache {
    struct buffer long_entry;
    struct page pages[PAGES];
};

struct journal_cache *journal_cache_new(void)
{
    return calloc(1, sizeof(struct journal_cache));
}

void journal_cache_free(struct journal_cache *cache)
{
    if (cache)
        buffer_free(&cache->long_entry);
    free(cache);
}

static bool read_long(struct journal_cache *cache, int fd, uint64_t offset, uint64_t size,
                      struct cursor *cursor)
{
    buffer_clear(&cache->long_entry);
    if (!buffer_reserve(&cache->long_entry, size))
        return false;
    const int64_t got = file_read_at(fd, cache->long_entry.data, size, offset);
    *cursor = cursor_on((struct bytes){cache->long_entry.data, got < 0 ? 0 : (size_t)got});
    return got >= 0;
}

bool journal_cache_read(struct journal_cache *cache, uint32_t file, int fd, uint64_t offset,
                        struct entry *entry)
{
    struct page *page = &cache->pages[(offset / PAGE_SIZE + (uint64_t)file * FILE_STRIDE) % PAGES];
    const size_t within = offset % PAGE_SIZE;
    /* The file may have grown since a short page was read. */
    if (page->file != file || page->start != offset - within || page->size < within + 16) {
        page->file = file;
        page->start = offset - within;
        const int64_t got = file_read_at(fd, page->data, sizeof page->data, page->start);
        page->size = got < 0 ? 0 : (size_t)got;
        if (got < 0)
            return false;
    }
    struct cursor cursor = cursor_on((struct bytes){page->data, page->size});
    cursor_take(&cursor, within);
    struct cursor ahead = cursor;
    const uint64_t size = cursor_count(&ahead);
    if (size > ahead.left &&
        !read_long(cache, fd, offset, size + (cursor.left - ahead.left), &cursor))
        return false;
    if (entry_read(&cursor, entry))
        return true;
    errno = EBADMSG;
    return false;
}
