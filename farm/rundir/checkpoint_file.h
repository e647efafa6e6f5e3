#ifndef RUNDIR_CHECKPOINT_FILE_H
#define RUNDIR_CHECKPOINT_FILE_H

/* The latest checkpoint of each unfinished task, as a file in FILE_CHECKPOINTS. Any job may write
 * it. A checkpoint is the body of a TOPIC_CHECKPOINT. */

#include "rundir/blocks.h"
#include "rundir/ledger.h"

/* Names the file of a task that has been taken. It differs if the run or the task's input does. */
struct hash checkpoint_key(const struct ledger *ledger, uint64_t task);
struct path checkpoint_path(const char *folder, struct hash key);

/* Leaves a file alone that has come as far already. */
bool checkpoint_write(const char *folder, struct hash key, struct bytes checkpoint,
                      struct error *error);

/* The checkpoint is in `storage` if it is BLOCK_WHOLE. */
enum block_state checkpoint_read(const char *folder, struct hash key, struct buffer *storage);

/* Whether some task has a checkpoint that was written at `since`, in seconds since 1970, or later.
 */
bool checkpoint_exists(const char *folder, uint64_t since);

/* Removes those of all repetitions of these rows, which have been taken. */
bool checkpoint_drop_rows(const struct ledger *ledger, const uint32_t *rows, size_t count,
                          struct error *error);

/* Removes the drafts that killed jobs left. No other job may be alive. */
void checkpoint_remove_drafts(const char *folder);

#endif
