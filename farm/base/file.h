#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <limits.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/hash.h"

struct path {
    char text[PATH_MAX];
};

/* A path that is too long comes back empty, which no system call accepts. */
struct path path_join(const char *folder, const char *name);

/* TMPDIR, or /tmp. */
const char *path_temporary(void);

/* Retries short writes. On failure errno is set. */
bool file_write_all(int fd, struct bytes bytes);

/* The same for three pieces, as a rule in one system call. */
bool file_write_parts(int fd, const struct bytes parts[3]);

/* Reads up to `size` bytes at `offset`; fewer only at the end of the file. -1 on failure. */
int64_t file_read_at(int fd, uint8_t *into, size_t size, uint64_t offset);

/* Appends a whole file, which may be a pipe. */
bool file_read(const char *path, struct buffer *into, struct error *error);

/* False also if either cannot be read. */
bool file_equal(const char *first, const char *second);

/* The hash of each MiB, seeded by the low word of the one before. False if it cannot be read. */
bool file_hash(const char *path, struct hash *hash);

/* Replaces a file, whole or not at all. */
bool file_replace(const char *path, struct bytes content, struct error *error);

/* The names in a folder, in no order, in place of what `names` held. A missing folder has none. */
bool file_list(const char *folder, struct buffer *names, struct error *error);

/* The first of them if `name` is NULL, and NULL after the last. */
const char *file_next_name(const struct buffer *names, const char *name);

/* Removes those of a folder's files that exist. `names` ends with NULL, or is NULL. */
bool file_remove_all(const char *folder, const char *const *names, struct error *error);

/* Removes a file, or a folder with its content. Follows no symbolic link. */
void file_remove_tree(const char *path);

/* A file that appears by rename, whole or not at all. Append to `pending`, and call draft_spill
 * now and then to keep it small. A failed write is remembered, and reported by draft_publish.
 * Each draft has a scratch name of its own, so several processes may write one file at once. */
struct draft {
    struct buffer pending;
    struct path path;
    struct path scratch;
    int fd;
    int cause;
};

bool draft_open(struct draft *draft, const char *path, struct error *error);
void draft_spill(struct draft *draft);

/* Either of these ends a draft. */
bool draft_publish(struct draft *draft, struct error *error);
void draft_discard(struct draft *draft);

/* Whether a file's name is that of a draft, such as a killed process leaves. */
bool draft_is_scratch(const char *name);

#endif
