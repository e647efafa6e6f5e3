#ifndef RANKFARM_H
#define RANKFARM_H

/* rankfarm for C and C++ MPI programs: a task farm on your communicator, and this rank's own R.
 *
 * R always runs in a process of its own, so it cannot crash or stall your rank. The library never
 * exits, prints or installs a signal handler. Use each handle from one thread at a time. In every
 * structure that you fill in, zero is the default, so start from {0} and name the members. */

#include <mpi.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct {
    char text[2048];
} rankfarm_error;

/* Borrowed bytes. Text is UTF-8 and has no terminating NUL. */
typedef struct {
    const uint8_t *data;
    size_t size;
} rankfarm_bytes;

const char *rankfarm_version(void);

/* Chooses UCX's transports through the environment, so call it before MPI_Init. `mode` is "auto"
 * (or NULL), which opens no UD endpoint, "tcp", "shm" or "site". On success `note` holds a warning
 * for one rank to show, which is usually empty. */
bool rankfarm_transport_apply(const char *mode, rankfarm_error *note);

/* ---- Values ---- */

/* The arguments of one call of an R function. Adding copies the data; false means no memory. */
typedef struct rankfarm_arguments rankfarm_arguments;

rankfarm_arguments *rankfarm_arguments_new(void);
void rankfarm_arguments_clear(rankfarm_arguments *arguments);
void rankfarm_arguments_free(rankfarm_arguments *arguments);
bool rankfarm_arguments_add_doubles(rankfarm_arguments *arguments, const double *numbers,
                                    size_t count);
bool rankfarm_arguments_add_integers(rankfarm_arguments *arguments, const int32_t *numbers,
                                     size_t count);
bool rankfarm_arguments_add_matrix(rankfarm_arguments *arguments, const double *by_column,
                                   int32_t rows, int32_t columns);
bool rankfarm_arguments_add_text(rankfarm_arguments *arguments, const char *text);

/* Valid until the arguments change. */
rankfarm_bytes rankfarm_arguments_bytes(const rankfarm_arguments *arguments);

/* Copies up to `capacity` numbers of a double, integer or logical vector, with NA as NaN. Returns
 * the vector's length, or -1 for a value of another kind. */
ptrdiff_t rankfarm_value_doubles(rankfarm_bytes value, double *numbers, size_t capacity);

/* One string of a character vector, counted from 0. False if there is none, or it is NA. */
bool rankfarm_value_text(rankfarm_bytes value, size_t index, rankfarm_bytes *text);

/* An element of a named list or data frame. False also if the list holds anything but vectors and
 * lists, as most fitted models do: return the numbers that you need from R. */
bool rankfarm_value_element(rankfarm_bytes list, const char *name, rankfarm_bytes *element);

/* ---- Jobs, tasks and results ---- */

typedef struct {
    const char *code;     /* R source, run once in each interpreter; it defines the function */
    const char *function; /* that a farm calls for each task; NULL for "task" */
    int64_t seed;         /* of every task's random stream */
    double timeout;       /* seconds for one task; 0 for no limit */
    uint64_t memory;      /* an interpreter's resident bytes; 0 for no limit */
    uint64_t retries;     /* further tries of a task that crashed its interpreter */
    uint64_t recycle;     /* tasks after which an interpreter is restarted; 0 for never */
    rankfarm_bytes setup; /* in place of `code`: the content of a run directory's file `setup` */
} rankfarm_job;

typedef struct {
    uint64_t id; /* yours, below UINT64_MAX; it comes back with the result */
    rankfarm_bytes arguments;
    uint64_t identity[2]; /* with the seed and `rep`, fixes the random stream; if 0, `id` does */
    uint64_t rep;
} rankfarm_task;

typedef enum {
    RANKFARM_TASK_OK = 1,
    RANKFARM_TASK_ERROR,
    RANKFARM_TASK_TIMEOUT,
    RANKFARM_TASK_CRASH
} rankfarm_outcome;

typedef struct {
    uint64_t id;
    rankfarm_outcome outcome;
    rankfarm_bytes value;   /* what the function returned, if the outcome is RANKFARM_TASK_OK */
    rankfarm_bytes message; /* why it failed, or else its first warning */
    uint32_t warnings;
    uint32_t attempts;
    int64_t started; /* nanoseconds since 1970 */
    int64_t nanoseconds;
    int rank;
    const char *host;
} rankfarm_result;

/* ---- A farm ---- */

typedef struct {
    unsigned threads;      /* for each interpreter's BLAS, OpenMP and the like; 0 means 1 */
    bool dedicated_master; /* rank 0 runs no tasks, as it does above 128 ranks */
    double patience;       /* seconds of silence after which a rank is lost; 0 waits for ever */
    const volatile sig_atomic_t *stop; /* set it on any rank, as from a handler, to stop a run */
    const char *program;               /* another of rankfarm's workers; NULL for R */
} rankfarm_options;

/* Fills in a task, which must stay valid until the next call, or returns false at the end. */
typedef struct {
    bool (*next)(void *context, rankfarm_task *task);
    void *context;
} rankfarm_source;

#define RANKFARM_NO_TASK UINT64_MAX

/* Any function may be NULL. What they are given is valid during the call. One that returns false
 * stops the run; results that were already finished are still delivered. */
typedef struct {
    bool (*result)(void *context, const rankfarm_result *result); /* once a task, in any order */
    bool (*output)(void *context, uint64_t id, int rank, rankfarm_bytes lines); /* as printed */
    bool (*sourced)(void *context, rankfarm_bytes name, rankfarm_bytes path,
                    rankfarm_bytes content);
    bool (*pause)(void *context); /* between messages, many times a second: flush, show progress */
    void *context;
} rankfarm_sink;

typedef enum {
    RANKFARM_DONE,    /* every task has a result, though some may have failed */
    RANKFARM_STOPPED, /* by the sink or the `stop` flag */
    RANKFARM_FAILED,  /* the job could not run, as when its code has an error */
    RANKFARM_LOST,    /* a rank cannot be reached: close the farm, then call MPI_Abort */
    RANKFARM_CLOSED   /* rank 0 closed the farm instead of running a job */
} rankfarm_status;

typedef struct rankfarm_farm rankfarm_farm;

/* All ranks call these three, with the same options, which may be NULL. The farm uses a duplicate
 * of the communicator. Interpreters stay warm from one run to the next. Only rank 0's job, source
 * and sink are used; other ranks may pass NULL. The error is set unless the status is DONE. */
rankfarm_farm *rankfarm_farm_open(MPI_Comm communicator, const rankfarm_options *options,
                                  rankfarm_error *error);
rankfarm_status rankfarm_farm_run(rankfarm_farm *farm, const rankfarm_job *job,
                                  const rankfarm_source *source, const rankfarm_sink *sink,
                                  rankfarm_error *error);

/* False if a rank was lost, in which case MPI_Finalize may hang. */
bool rankfarm_farm_close(rankfarm_farm *farm);

int rankfarm_farm_workers(const rankfarm_farm *farm);

/* ---- This rank's own R ---- */

typedef struct rankfarm_r rankfarm_r;

/* Starts an interpreter and runs the job's code in it; `job` may be NULL. Makes no MPI call. */
rankfarm_r *rankfarm_r_open(const rankfarm_job *job, unsigned threads, rankfarm_error *error);

/* Calls `function`, which is R code such as "mean", "forecast::ndiffs" or "function(x) x + 1".
 * The value is valid until the next call. An R error, a timeout or a crash gives false, and the
 * handle works again: after a crash, in a new interpreter that has run the job's code. The random
 * stream depends on the job's seed and on how many calls came before. */
bool rankfarm_r_call(rankfarm_r *r, const char *function, const rankfarm_arguments *arguments,
                     rankfarm_bytes *value, rankfarm_error *error);

/* What the latest call printed, with its warnings and any traceback. */
rankfarm_bytes rankfarm_r_output(const rankfarm_r *r);

void rankfarm_r_close(rankfarm_r *r);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
