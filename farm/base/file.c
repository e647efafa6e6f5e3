#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/uio.h>
#include <unistd.h>

enum { CHUNK = 256 << 10 };

struct path path_join(const char *folder, const char *name)
{
    struct path path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", folder, name) >= (int)sizeof path.text)
        path.text[0] = '\0';
    return path;
}

const char *path_temporary(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && access(folder, W_OK) == 0 ? folder : "/tmp";
}

bool file_write_all(int fd, struct bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        const ssize_t size = write(fd, bytes.data + done, bytes.size - done);
        if (size < 0 && errno != EINTR)
            return false;
        done += size > 0 ? (size_t)size : 0;
    }
    return true;
}

bool file_write_parts(int fd, const struct bytes parts[3])
{
    struct iovec vector[3];
    for (size_t i = 0; i < 3; i++)
        vector[i] = (struct iovec){(uint8_t *)parts[i].data, parts[i].size};
    const ssize_t written = writev(fd, vector, 3);
    if (written < 0 && errno != EINTR)
        return false;
    size_t done = written > 0 ? (size_t)written : 0;
    for (size_t i = 0; i < 3; i++) {
        if (done < parts[i].size &&
            !file_write_all(fd, (struct bytes){parts[i].data + done, parts[i].size - done}))
            return false;
        done -= done < parts[i].size ? done : parts[i].size;
    }
    return true;
}

int64_t file_read_at(int fd, uint8_t *into, size_t size, uint64_t offset)
{
    size_t done = 0;
    while (done < size) {
        const ssize_t got = pread(fd, into + done, size - done, (off_t)(offset + done));
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return -1;
        done += got > 0 ? (size_t)got : 0;
    }
    return (int64_t)done;
}

bool file_read(const char *path, struct buffer *into, struct error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return error_system(error, "cannot read %s", path);
    while (!feof(file) && !ferror(file) && buffer_reserve(into, CHUNK))
        into->size += fread(into->data + into->size, 1, CHUNK, file);
    const bool ok = !ferror(file) && !into->failed;
    if (!ok)
        error_system(error, "cannot read %s", path);
    fclose(file);
    return ok;
}

bool file_equal(const char *first, const char *second)
{
    const int fds[] = {open(first, O_RDONLY | O_CLOEXEC), open(second, O_RDONLY | O_CLOEXEC)};
    uint8_t chunks[2][32 << 10];
    bool equal = fds[0] >= 0 && fds[1] >= 0;
    for (int64_t got = 1, at = 0; equal && got > 0; at += got) {
        got = file_read_at(fds[0], chunks[0], sizeof chunks[0], (uint64_t)at);
        equal = got >= 0 &&
                file_read_at(fds[1], chunks[1], sizeof chunks[1], (uint64_t)at) == got &&
                memcmp(chunks[0], chunks[1], (size_t)got) == 0;
    }
    for (size_t i = 0; i < 2; i++)
        if (fds[i] >= 0)
            close(fds[i]);
    return equal;
}

bool file_hash(const char *path, struct hash *hash)
{
    enum { PIECE = 1 << 20 };
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    uint8_t *piece = malloc(PIECE);
    int64_t got = -1;
    *hash = (struct hash){0};
    for (uint64_t at = 0; piece && (got = file_read_at(fd, piece, PIECE, at)) > 0; at += PIECE)
        *hash = hash_bytes((struct bytes){piece, (size_t)got}, hash->low);
    free(piece);
    close(fd);
    return got == 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void file_remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

bool draft_open(struct draft *draft, const char *path, struct error *error)
{
    *draft = (struct draft){.fd = -1};
    snprintf(draft->path.text, sizeof draft->path.text, "%s", path);
    unsigned tag = 0;
    errno = ENAMETOOLONG;
    if (*path && getrandom(&tag, sizeof tag, 0) >= 0 &&
        snprintf(draft->scratch.text, PATH_MAX, "%s.%08x.tmp", path, tag) < PATH_MAX)
        draft->fd = open(draft->scratch.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return draft->fd >= 0 || error_system(error, "cannot write %s", path);
}

static void draft_write(struct draft *draft, struct bytes bytes)
{
    if (!draft->cause && !file_write_all(draft->fd, bytes))
        draft->cause = errno;
}

static void draft_flush(struct draft *draft)
{
    if (draft->pending.failed)
        draft->cause = ENOMEM;
    draft_write(draft, buffer_bytes(&draft->pending));
    buffer_clear(&draft->pending);
}

void draft_spill(struct draft *draft)
{
    if (draft->pending.size >= CHUNK)
        draft_flush(draft);
}

bool draft_publish(struct draft *draft, struct error *error)
{
    draft_flush(draft);
    buffer_free(&draft->pending);
    /* Without the sync, a power cut could leave the new name on a file with no content. */
    if (!draft->cause && fdatasync(draft->fd) != 0 && errno != EINVAL)
        draft->cause = errno;
    if (close(draft->fd) != 0 && !draft->cause)
        draft->cause = errno;
    if (!draft->cause && rename(draft->scratch.text, draft->path.text) != 0)
        draft->cause = errno;
    if (!draft->cause)
        return true;
    unlink(draft->scratch.text);
    errno = draft->cause;
    return error_system(error, "cannot write %s", draft->path.text);
}

void draft_discard(struct draft *draft)
{
    buffer_free(&draft->pending);
    close(draft->fd);
    unlink(draft->scratch.text);
}

bool draft_is_scratch(const char *name)
{
#define HEX "[0-9a-f]"
    return fnmatch("*." HEX HEX HEX HEX HEX HEX HEX HEX ".tmp", name, 0) == 0;
}

bool file_list(const char *folder, struct buffer *names, struct error *error)
{
    names->size = 0;
    DIR *listing = opendir(folder);
    if (!listing)
        return errno == ENOENT || error_system(error, "cannot read %s", folder);
    for (const struct dirent *entry; errno = 0, (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            buffer_add(names, entry->d_name, strlen(entry->d_name) + 1);
    const bool ok = (errno == 0 && !names->failed) || error_system(error, "cannot read %s", folder);
    closedir(listing);
    return ok;
}

const char *file_next_name(const struct buffer *names, const char *name)
{
    const char *first = (const char *)names->data;
    const size_t next = name ? (size_t)(name - first) + strlen(name) + 1 : 0;
    return next < names->size ? first + next : NULL;
}

bool file_replace(const char *path, struct bytes content, struct error *error)
{
    struct draft draft;
    if (!draft_open(&draft, path, error))
        return false;
    draft_write(&draft, content);
    return draft_publish(&draft, error);
}

bool file_remove_all(const char *folder, const char *const *names, struct error *error)
{
    for (; names && *names; names++) {
        const struct path path = path_join(folder, *names);
        if (unlink(path.text) != 0 && errno != ENOENT)
            return error_system(error, "cannot remove %s", path.text);
    }
    return true;
}
