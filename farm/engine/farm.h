#ifndef ENGINE_FARM_H
#define ENGINE_FARM_H

/* The life of a task:
 *
 *   dispatch.c takes it from the source when the scheduler says so, and sends it in a BATCH
 *   rank.c     gives the batch to its supervisor; rank 0 does the same for itself, without MPI
 *   the supervisor   feeds the interpreter, and answers for the task if that dies
 *   rank.c     sends the supervisor's REPORT
 *   master.c   gives the result to the sink, and the time that it took to the scheduler
 *
 * A task that has not started may come back after a RECALL, and go out again. A running one may ask
 * a question, which travels in a REPORT, and wait for the ANSWER. run.h has the owner's view. */

#include <math.h>

#include "engine/link.h"
#include "engine/run.h"
#include "engine/supervisor/supervisor.h"
#include "rankfarm.h"

enum message_kind {
    /* From the master. A rank gets RULES and SETUP with its first batch of a job. */
    MESSAGE_RULES,
    MESSAGE_SETUP,
    MESSAGE_BATCH,     /* number: of tasks */
    MESSAGE_RECALL,    /* number: at most this many tasks */
    MESSAGE_CANCEL,    /* number: a task's id */
    MESSAGE_INTERRUPT, /* number: a task's id */
    MESSAGE_ANSWER,    /* number: the question's serial */
    MESSAGE_HALT,
    MESSAGE_END, /* number: the job's status; body: its error */
    MESSAGE_CLOSE,
    /* To the master. */
    MESSAGE_HELLO,   /* body: the host's name */
    MESSAGE_REPORT,  /* number: the job's */
    MESSAGE_GAVE_UP, /* on a silent master, which may yet wake; body: the words for that */
    MESSAGE_GOODBYE,
};

/* The master stops sending above this, and a rank stops taking reports from its supervisor. */
enum { MOST_UNSENT = 8 << 20 };

struct rankfarm_farm {
    struct link *link;
    struct supervisor *supervisor; /* NULL on a dedicated master */
    rankfarm_options options;
    int first_worker; /* rank */
    uint64_t job;     /* how many have ended */
    char **hosts;     /* on rank 0, each rank's, once it has said */
    bool closed;
    bool lost;
};

/* The other ranks' part of rankfarm_farm_run. */
enum run_status rank_serve(struct rankfarm_farm *farm, struct error *error);

/* RUN_DONE if the farm can run a job, and else why not. */
enum run_status farm_status(const struct rankfarm_farm *farm, struct error *error);

/* Handles a HELLO; false for any other message. */
bool farm_greet(struct rankfarm_farm *farm, struct message *message);

/* Sleeps between tests of MPI: briefly when something has just happened, and up to `longest` as the
 * quiet lasts. A blocking MPI call would spin on a core. Each waking takes time from a task, so it
 * sleeps longer still where a delay would be small beside the quiet or the `pace`. `wake` may
 * be NULL. */
void farm_wait(const struct rankfarm_farm *farm, double quiet, double longest, double pace,
               const struct pollfd *wake);

/* How long a report's work lately takes. It falls at once and rises slowly, so that one slow task
 * does not delay the quick ones after it. */
static inline double farm_pace(double pace, double seconds)
{
    return fmin(seconds, 2 * pace + 0.01);
}

/* Waits until all is sent, dropping what arrives. False if that outlasts the patience. */
bool farm_flush(struct rankfarm_farm *farm);

static inline bool farm_told_to_stop(const struct rankfarm_farm *farm)
{
    return farm->options.stop && *farm->options.stop;
}

#endif
