#include "jobs/function/segments.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/container.h"
#include "base/file.h"
#include "base/segment.h"

/* A piece is in memory at the master, a rank and an interpreter, once for each host. */
enum { PIECE_SIZE = 4 << 20, ID_SIZE = HASH_TEXT_SIZE - 1 };

struct held_segment {
    char id[HASH_TEXT_SIZE];
    int fd;
    uint64_t size;
};

static struct held_segment *held_at(const struct segments *segments, size_t index)
{
    return index < segments->held.size / sizeof(struct held_segment)
               ? (struct held_segment *)segments->held.data + index
               : NULL;
}

static const struct held_segment *find(const struct segments *segments, const char *id)
{
    const struct held_segment *held;
    for (size_t i = 0; (held = held_at(segments, i)) && strcmp(held->id, id) != 0; i++)
        continue;
    return held;
}

/* Empty past the end, and on failure. */
static struct bytes map_piece(const struct held_segment *held, uint64_t offset)
{
    const uint64_t left = offset < held->size ? held->size - offset : 0;
    const size_t size = left < PIECE_SIZE ? left : PIECE_SIZE;
    const uint8_t *start =
        mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, held->fd, (off_t)offset);
    return start == MAP_FAILED ? (struct bytes){0} : (struct bytes){start, size};
}

static void unmap_piece(struct bytes piece)
{
    if (piece.size > 0)
        munmap((uint8_t *)piece.data, piece.size);
}

static bool send_piece(struct handler *handler, struct master *master,
                       const struct inquiry *inquiry)
{
    if (inquiry->topic != TOPIC_SEGMENT)
        return false;
    struct segment_place place;
    struct cursor body = cursor_on(inquiry->body);
    cursor_copy(&body, &place, sizeof place);
    place.id[ID_SIZE] = '\0';
    const struct held_segment *held =
        find(CONTAINER_OF(handler, struct segments, handler), place.id);
    const struct bytes piece = held ? map_piece(held, place.offset) : (struct bytes){0};
    master_answer(master, inquiry->asker, piece);
    unmap_piece(piece);
    return true;
}

struct segments segments_none(void)
{
    return (struct segments){.handler = {.hear = send_piece}};
}

void segments_add(struct segments *segments, struct bytes id, int fd)
{
    if (fd < 0)
        return;
    struct held_segment held = {.fd = fd, .size = (uint64_t)lseek(fd, 0, SEEK_END)};
    snprintf(held.id, sizeof held.id, "%.*s", BYTES_ARGS(id));
    buffer_add(&segments->held, &held, sizeof held);
    if (segments->held.failed)
        close(fd);
}

static bool is_among(const char *id, struct bytes ids)
{
    for (size_t at = 0; at + ID_SIZE <= ids.size; at += ID_SIZE)
        if (memcmp(ids.data + at, id, ID_SIZE) == 0)
            return true;
    return false;
}

void segments_keep(struct segments *segments, struct bytes ids)
{
    size_t kept = 0;
    const struct held_segment *held;
    for (size_t i = 0; (held = held_at(segments, i)); i++) {
        if (is_among(held->id, ids))
            *held_at(segments, kept++) = *held;
        else
            close(held->fd);
    }
    segments->held.size = kept * sizeof *held;
}

/* The name is the content's hash, so a file of the right size need not be written again. */
static bool save(const struct held_segment *held, const char *folder, struct error *error)
{
    const struct path path = path_join(folder, held->id);
    struct stat file;
    if (stat(path.text, &file) == 0 && (uint64_t)file.st_size == held->size)
        return true;
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return error_system(error, "cannot make %s", folder);
    struct draft draft;
    if (!draft_open(&draft, path.text, error))
        return false;
    for (uint64_t offset = 0; offset < held->size && draft.cause == 0; offset += PIECE_SIZE) {
        const struct bytes piece = map_piece(held, offset);
        if (piece.size == 0 || !file_write_all(draft.fd, piece))
            draft.cause = errno;
        unmap_piece(piece);
    }
    return draft_publish(&draft, error);
}

/* Another job on the run may be writing a draft of the same segment, whose name starts with the id.
 */
static void remove_others(const struct segments *segments, const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char id[HASH_TEXT_SIZE];
        snprintf(id, sizeof id, "%.*s", ID_SIZE, entry->d_name);
        if (strspn(id, "0123456789abcdef") == ID_SIZE && !find(segments, id))
            unlinkat(dirfd(listing), entry->d_name, 0);
    }
    closedir(listing);
    if (segments->held.size == 0)
        rmdir(folder);
}

bool segments_save(const struct segments *segments, const char *folder, struct error *error)
{
    remove_others(segments, folder);
    const struct held_segment *held;
    for (size_t i = 0; (held = held_at(segments, i)); i++)
        if (!save(held, folder, error))
            return false;
    return true;
}

void segments_free(struct segments *segments)
{
    segments_keep(segments, (struct bytes){0});
    buffer_free(&segments->held);
}
