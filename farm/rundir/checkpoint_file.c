#include "rundir/checkpoint_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "rundir/files.h"

/* Kinds of block. The label is apart, so that it can be read without a large state. */
enum { CHECKPOINT_LABEL = 32, CHECKPOINT_STATE = 33 };

struct label {
    uint64_t number; /* 0 if there is no label */
    uint64_t time;   /* seconds since 1970; a file's own time is by the server's clock */
};

struct hash checkpoint_key(const struct ledger *ledger, uint64_t task)
{
    return hash_mix(ledger->fingerprints[task / ledger->reps], ledger->stamp.run,
                    task % ledger->reps + 1);
}

struct path checkpoint_path(const char *folder, struct hash key)
{
    char name[HASH_TEXT_SIZE];
    return path_join(path_join(folder, FILE_CHECKPOINTS).text, hash_text(key, name));
}

static struct label read_label(const char *path)
{
    struct label label = {0};
    struct buffer storage = {0};
    struct block block;
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return label;
    if (block_read(fd, 0, &storage, &block) == BLOCK_WHOLE) {
        struct cursor body = cursor_on(block.body);
        cursor_copy(&body, &label, sizeof label);
    }
    close(fd);
    buffer_free(&storage);
    return label;
}

static bool write_blocks(const char *path, struct label label, struct bytes checkpoint,
                         struct error *error)
{
    const struct bytes label_bytes = {(const uint8_t *)&label, sizeof label};
    struct draft draft;
    if (!draft_open(&draft, path, error))
        return false;
    block_put_head(&draft.pending, CHECKPOINT_LABEL, label_bytes, (struct bytes){0});
    buffer_add_bytes(&draft.pending, label_bytes);
    block_put_head(&draft.pending, CHECKPOINT_STATE, checkpoint, (struct bytes){0});
    for (struct cursor rest = cursor_on(checkpoint); rest.left > 0; draft_spill(&draft))
        buffer_add_bytes(&draft.pending,
                         cursor_take(&rest, rest.left < 1 << 20 ? rest.left : 1 << 20));
    return draft_publish(&draft, error);
}

bool checkpoint_write(const char *folder, struct hash key, struct bytes checkpoint,
                      struct error *error)
{
    const struct path path = checkpoint_path(folder, key);
    const struct label label = {checkpoint_number(checkpoint), (uint64_t)clock_calendar()};
    const struct label before = read_label(path.text);
    if (before.number >= label.number)
        return true;
    if (before.number == 0)
        mkdir(path_join(folder, FILE_CHECKPOINTS).text, 0777);
    /* Another job, which found every task done, may take the folder away meanwhile. */
    return write_blocks(path.text, label, checkpoint, error) || errno == ENOENT || errno == ESTALE;
}

enum block_state checkpoint_read(const char *folder, struct hash key, struct buffer *storage)
{
    const int fd = open(checkpoint_path(folder, key).text, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno == ENOENT ? BLOCK_ABSENT : BLOCK_UNREADABLE;
    struct block block;
    const enum block_state state =
        block_read(fd, BLOCK_HEAD_SIZE + sizeof(struct label), storage, &block);
    const int cause = errno;
    close(fd);
    errno = cause;
    return state == BLOCK_ABSENT ? BLOCK_DAMAGED : state; /* it was whole when it got its name */
}

bool checkpoint_exists(const char *folder, uint64_t since)
{
    const struct path home = path_join(folder, FILE_CHECKPOINTS);
    struct buffer names = {0};
    struct error ignored;
    bool found = false;
    file_list(home.text, &names, &ignored);
    for (const char *name = NULL; !found && (name = file_next_name(&names, name));) {
        const struct label label = read_label(path_join(home.text, name).text);
        found = !draft_is_scratch(name) && label.number > 0 && label.time >= since;
    }
    buffer_free(&names);
    return found;
}

bool checkpoint_drop_rows(const struct ledger *ledger, const uint32_t *rows, size_t count,
                          struct error *error)
{
    if (!checkpoint_exists(ledger->folder.text, 0))
        return true;
    for (uint64_t i = 0; i < count * ledger->reps; i++) {
        const uint64_t task = rows[i / ledger->reps] * ledger->reps + i % ledger->reps;
        const struct path path = checkpoint_path(ledger->folder.text, checkpoint_key(ledger, task));
        if (unlink(path.text) != 0 && errno != ENOENT)
            return error_system(error, "cannot remove %s", path.text);
    }
    return true;
}

void checkpoint_remove_drafts(const char *folder)
{
    const struct path home = path_join(folder, FILE_CHECKPOINTS);
    struct buffer names = {0};
    struct error ignored;
    file_list(home.text, &names, &ignored);
    for (const char *name = NULL; (name = file_next_name(&names, name));)
        if (draft_is_scratch(name))
            unlink(path_join(home.text, name).text);
    buffer_free(&names);
}
