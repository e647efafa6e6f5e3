#include "rundir/checkpoints.h"

#include <math.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/container.h"
#include "rundir/checkpoint_file.h"
#include "rundir/files.h"

/* Above this the master waits for the disk, and so in time do the tasks. */
enum { MOST_QUEUED = 256 << 20 };

/* The writer rests this long for each file that it wrote, to spare a shared file system. */
static const double rest_per_file = 0.1, longest_rest = 5;

static const double listing_age = 1;

struct file_change {
    struct hash key;
    struct buffer checkpoint; /* empty to remove the file */
    bool has_file;            /* from an earlier checkpoint */
};

static struct checkpoints *checkpoints_of(struct handler *handler)
{
    return CONTAINER_OF(handler, struct checkpoints, handler);
}

/* Writing. */

static void write_queue(struct chore *writer)
{
    struct checkpoints *self = CONTAINER_OF(writer, struct checkpoints, writer);
    pthread_mutex_lock(&self->mutex);
    struct buffer queue = self->queue;
    self->queue = (struct buffer){0};
    self->queued_bytes = 0;
    pthread_mutex_unlock(&self->mutex);

    struct journal *journal = &self->run->ledger->journal;
    struct file_change *changes = (struct file_change *)queue.data;
    const size_t count = queue.size / sizeof *changes;
    bool synced = false;
    for (size_t i = 0; i < count; i++) {
        struct error error;
        if (changes[i].checkpoint.size == 0) {
            /* A power cut must not take both the result and the checkpoint. */
            if (!synced)
                journal_sync(journal);
            synced = true;
            if (!journal->cause)
                unlink(checkpoint_path(self->run->folder, changes[i].key).text);
        } else if (!checkpoint_write(self->run->folder, changes[i].key,
                                     buffer_bytes(&changes[i].checkpoint), &error) &&
                   !self->failed) {
            self->failure = error;
            self->failed = true;
        }
        buffer_free(&changes[i].checkpoint);
    }
    buffer_free(&queue);
    writer->interval = fmin(rest_per_file * fmax((double)count, 1), longest_rest);
}

static void write_now(struct checkpoints *self)
{
    chore_stop(&self->writer);
    write_queue(&self->writer);
}

/* Takes the place of a change to the same file that is still waiting. False if memory ran out. */
static bool enqueue(struct checkpoints *self, struct file_change change)
{
    pthread_mutex_lock(&self->mutex);
    struct file_change *changes = (struct file_change *)self->queue.data;
    const size_t count = self->queue.size / sizeof *changes;
    for (size_t i = 0; i < count; i++) {
        if (!hash_equal(changes[i].key, change.key))
            continue;
        change.has_file = changes[i].has_file;
        self->queued_bytes -= changes[i].checkpoint.size;
        buffer_free(&changes[i].checkpoint);
        changes[i] = changes[count - 1];
        self->queue.size -= sizeof *changes;
        break;
    }
    if (change.checkpoint.size > 0 || change.has_file)
        buffer_add(&self->queue, &change, sizeof change);
    self->queued_bytes += change.checkpoint.size;
    const bool ok = !self->queue.failed;
    const bool full = self->queued_bytes > MOST_QUEUED;
    pthread_mutex_unlock(&self->mutex);

    struct error ignored;
    if (full || (!self->writer.running &&
                 !chore_start_every(&self->writer, rest_per_file, write_queue, &ignored)))
        write_now(self);
    return ok;
}

/* The master's side. */

static struct hash rank_key(int rank)
{
    return hash_mix((struct hash){0}, (uint64_t)rank, 0);
}

/* Returns what it was before. */
static bool set_holder(struct checkpoints *self, int rank, bool holds)
{
    uint32_t *flag = hash_map_at(&self->holders, rank_key(rank));
    const bool held = flag && *flag;
    if (flag)
        *flag = holds;
    return held;
}

static bool keep(struct checkpoints *self, const struct inquiry *inquiry, struct error *error)
{
    if (!team_check(self->team, error)) /* a later round may have dropped this task's work */
        return false;
    struct file_change change = {checkpoint_key(self->run->ledger, inquiry->task),
                                 .has_file = set_holder(self, inquiry->asker.rank, true)};
    buffer_add_bytes(&change.checkpoint, inquiry->body);
    return (!change.checkpoint.failed && enqueue(self, change)) || error_memory(error);
}

/* So that a million short tasks which ask do not each cost a look at the file system. */
static bool may_have_file(struct checkpoints *self, struct hash key)
{
    char text[HASH_TEXT_SIZE];
    if (clock_seconds() > self->listed_at + listing_age) {
        struct buffer names = {0};
        struct error ignored;
        hash_map_free(&self->listed);
        bool ok = file_list(path_join(self->run->folder, FILE_CHECKPOINTS).text, &names, &ignored);
        for (const char *name = NULL; ok && (name = file_next_name(&names, name));) {
            uint32_t *flag = hash_map_at(&self->listed, hash_bytes(bytes_of(name), 0));
            if ((ok = flag != NULL))
                *flag = 1;
        }
        buffer_free(&names);
        if (!ok)
            return true;
        self->listed_at = clock_seconds();
    }
    return hash_map_get(&self->listed, hash_bytes(bytes_of(hash_text(key, text)), 0)) != 0;
}

static bool restore(struct checkpoints *self, struct master *master, const struct inquiry *inquiry,
                    struct error *error)
{
    const char *folder = self->run->folder;
    const struct hash key = checkpoint_key(self->run->ledger, inquiry->task);
    struct buffer saved = {0};
    const enum block_state state =
        may_have_file(self, key) ? checkpoint_read(folder, key, &saved) : BLOCK_ABSENT;
    if (state == BLOCK_UNREADABLE)
        error_system(error, "cannot read %s", checkpoint_path(folder, key).text);
    else
        master_answer(master, inquiry->asker,
                      state == BLOCK_WHOLE ? buffer_bytes(&saved) : (struct bytes){0});
    buffer_free(&saved);
    if (state == BLOCK_WHOLE)
        set_holder(self, inquiry->asker.rank, true);
    if (state == BLOCK_DAMAGED) {
        struct notice notice = {0};
        error_set(&notice.words, "%.1900s is damaged, so its task starts from the beginning",
                  checkpoint_path(folder, key).text);
        self->note(&notice);
        unlink(checkpoint_path(folder, key).text);
    }
    return state != BLOCK_UNREADABLE;
}

static bool hear(struct handler *handler, struct master *master, const struct inquiry *inquiry)
{
    struct checkpoints *self = checkpoints_of(handler);
    struct error error;
    if ((inquiry->topic != TOPIC_CHECKPOINT && inquiry->topic != TOPIC_RESTORE) ||
        inquiry->task >= self->run->ledger->tasks)
        return false;
    if (!(inquiry->topic == TOPIC_CHECKPOINT ? keep(self, inquiry, &error)
                                             : restore(self, master, inquiry, &error)))
        master_stop(master, RUN_BROKEN, error.text);
    return true;
}

/* A task that failed keeps its checkpoint, for --retry-failed. */
static void see_result(struct handler *handler, struct master *master, const struct result *result)
{
    (void)master;
    struct checkpoints *self = checkpoints_of(handler);
    const struct ledger *ledger = self->run->ledger;
    if (self->holders.count > 0 && set_holder(self, result->rank, false) &&
        ledger_status(ledger, result->id) == TASK_OK)
        put_hash(&self->finished, checkpoint_key(ledger, result->id));
}

/* Only once their results have been written. */
static void remove_finished(struct checkpoints *self)
{
    if (self->finished.size == 0 || self->run->ledger->journal.pending.size > 0)
        return;
    for (struct cursor keys = cursor_on(buffer_bytes(&self->finished)); keys.left > 0;)
        enqueue(self, (struct file_change){cursor_hash(&keys), .has_file = true});
    self->finished.size = 0;
}

static void take_pause(struct handler *handler, struct master *master)
{
    struct checkpoints *self = checkpoints_of(handler);
    remove_finished(self);
    if (self->failed)
        master_stop(master, RUN_BROKEN, self->failure.text);
}

void checkpoints_open(struct checkpoints *checkpoints, const struct rundir *run, struct team *team,
                      void (*note)(const struct notice *notice), struct handler *next)
{
    *checkpoints = (struct checkpoints){
        {hear, see_result, take_pause, next}, run, team, note, .listed_at = -INFINITY,
        .mutex = PTHREAD_MUTEX_INITIALIZER};
    if (!run->ledger->stamp.joined)
        checkpoint_remove_drafts(run->folder);
}

bool checkpoints_close(struct checkpoints *checkpoints, struct error *error)
{
    remove_finished(checkpoints);
    write_now(checkpoints);
    hash_map_free(&checkpoints->holders);
    hash_map_free(&checkpoints->listed);
    buffer_free(&checkpoints->finished);
    if (checkpoints->failed)
        *error = checkpoints->failure;
    return !checkpoints->failed;
}
