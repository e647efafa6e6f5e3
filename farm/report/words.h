#ifndef REPORT_WORDS_H
#define REPORT_WORDS_H

/* What the summary, `status` and the report say alike. Text is safe to print. */

#include "report/causes.h"
#include "rundir/manifest.h"

/* "1 task" or "1,200 tasks". */
void words_count(struct buffer *into, uint64_t count, const char *noun);

/* A file of the run directory, under the folder's name as it was typed. */
void words_path(struct buffer *into, const struct rundir *run, const char *name);

/* "task N1402" or "task 7, rep 3". */
bool words_task(struct buffer *into, const struct rundir *run, uint64_t task, struct error *error);

/* The command that replays a task. */
bool words_replay(struct buffer *into, const struct rundir *run, uint64_t task,
                  struct error *error);

/* "756 tasks: 750 ok, 6 failed", and then any that are pending. */
void words_counts(struct buffer *into, const struct ledger *ledger);

/* Whole lines on the `most` commonest failures, each with its replay command. */
bool words_failures(struct buffer *into, const struct rundir *run, size_t most,
                    struct error *error);

/* New references, or NULL on failure. Text is made valid, and cut after about `most` bytes. A task
 * has "task", "rep", "status" and "replay". */
json_t *words_json(struct bytes text, size_t most);
json_t *words_task_json(const struct rundir *run, uint64_t task, struct error *error);

/* The first hundred causes, each as its first task with "count", "varies" and "message"; `others`
 * is the number of tasks with other causes. Frees `causes`, which are NULL if finding them failed.
 */
json_t *words_causes_json(const struct rundir *run, struct causes *causes, uint64_t *others,
                          struct error *error);

#endif
