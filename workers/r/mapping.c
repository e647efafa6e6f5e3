#include "r/mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/segment.h"

static struct guest *guest;

void mapping_start(struct guest *the_guest)
{
    guest = the_guest;
}

static const char *id_of(SEXP text)
{
    return CHAR(Rf_asChar(text));
}

static void unmap(SEXP handle)
{
    struct mapping *mapping = R_ExternalPtrAddr(handle);
    munmap(mapping->start, mapping->size);
    close(mapping->fd);
    guest_count_shared(guest, -(int64_t)mapping->size);
    free(mapping);
}

static _Noreturn void give_up(int fd, const char *what)
{
    const int cause = errno;
    if (fd >= 0)
        close(fd);
    Rf_errorcall(R_NilValue, "cannot %s the shared data: %s", what, strerror(cause));
}

/* Takes the descriptor. Few pages are ever written, so no swap space is set aside for them. */
static SEXP map(int fd, size_t size)
{
    struct mapping *mapping = malloc(sizeof *mapping);
    uint8_t *start =
        mapping ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, fd, 0)
                : MAP_FAILED;
    if (start == MAP_FAILED) {
        free(mapping);
        give_up(fd, "map");
    }
    *mapping = (struct mapping){start, size, fd};
    guest_count_shared(guest, (int64_t)size);
    SEXP handle = PROTECT(R_MakeExternalPtr(mapping, R_NilValue, R_NilValue));
    R_RegisterCFinalizer(handle, unmap);
    UNPROTECT(1);
    return handle;
}

static int open_copy(const char *id, size_t size, const char *folder)
{
    const struct path path = path_join(folder, id);
    const int fd = open(path.text, O_RDONLY | O_CLOEXEC);
    struct stat file;
    if (fd >= 0 && fstat(fd, &file) == 0 && (size_t)file.st_size == size)
        return fd;
    if (fd >= 0)
        close(fd);
    Rf_errorcall(R_NilValue, "%s is missing or cut short; the call that made the run restores it",
                 path.text);
}

SEXP mapping_open(SEXP id, SEXP size, SEXP folder)
{
    const size_t bytes = (size_t)Rf_asReal(size);
    const int fd = folder == R_NilValue
                       ? segment_find(id_of(id))
                       : open_copy(id_of(id), bytes, Rf_translateChar(Rf_asChar(folder)));
    return fd < 0 ? R_NilValue : map(fd, bytes);
}

SEXP mapping_fetch(SEXP id, SEXP size)
{
    const size_t bytes = (size_t)Rf_asReal(size);
    const int fd = segment_create(id_of(id), bytes);
    if (fd < 0)
        give_up(fd, "store");
    struct segment_place place = {0};
    snprintf(place.id, sizeof place.id, "%s", id_of(id));
    while (place.offset < bytes) {
        const struct bytes piece =
            guest_ask(guest, TOPIC_SEGMENT, (struct bytes){(const uint8_t *)&place, sizeof place});
        errno = ENOENT;
        if (piece.size == 0 || !file_write_all(fd, piece))
            give_up(fd, piece.size == 0 ? "fetch" : "store");
        place.offset += piece.size;
    }
    if (!segment_seal(fd))
        give_up(fd, "store");
    return map(fd, bytes);
}

/* A page that was written is in memory or swap, and no longer the file's. See proc_pid_pagemap(5).
 */
SEXP mapping_is_changed(SEXP handle)
{
    enum { PAGES_A_READ = 4096, OF_FILE = 1, SWAPPED = 2, PRESENT = 4, FLAGS_SHIFT = 61 };
    const struct mapping *mapping = R_ExternalPtrAddr(handle);
    const size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    const size_t first = (uintptr_t)mapping->start / page_size;
    const size_t end = first + (mapping->size + page_size - 1) / page_size;
    const int fd = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    uint64_t entries[PAGES_A_READ];
    bool changed = fd < 0;
    for (size_t page = first; page < end && !changed; page += PAGES_A_READ) {
        const size_t count = end - page < PAGES_A_READ ? end - page : PAGES_A_READ;
        changed = file_read_at(fd, (uint8_t *)entries, count * sizeof *entries,
                               page * sizeof *entries) != (int64_t)(count * sizeof *entries);
        for (size_t i = 0; i < count && !changed; i++) {
            const uint64_t flags = entries[i] >> FLAGS_SHIFT;
            changed = (flags & (PRESENT | SWAPPED)) && !(flags & OF_FILE);
        }
    }
    if (fd >= 0)
        close(fd);
    return Rf_ScalarLogical(changed);
}
