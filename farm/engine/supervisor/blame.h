#ifndef SUPERVISOR_BLAME_H
#define SUPERVISOR_BLAME_H

/* Decides whose fault an interpreter's end was: a task's, the job's, or nobody's. */

#include "engine/supervisor/interpreter.h"

/* Why the supervisor ended it. */
enum end_cause { END_ITS_OWN, END_TIMEOUT, END_MEMORY, END_DAMAGE, END_STUCK, END_UNWANTED };

struct ending {
    enum end_cause cause;
    uint64_t task; /* which it was on at that moment, or NO_TASK */
    bool was_ready;
};

/* {0} at the start of a job. */
struct blame {
    unsigned failed_starts; /* interpreters in a row that came to no task */
    uint64_t lockstep;      /* for the next interpreter; see struct frame */

    /* A failure that is still to be reported. */
    double due; /* 0 if there is none */
    bool of_job;
    struct outcome outcome;
    struct error words;
};

/* Call after interpreter_finish. Counts the attempt, logs it, and sets a failure if there is one.
 */
void blame_assign(struct blame *blame, struct ending ending, const struct interpreter *interpreter,
                  const struct rules *rules, struct batches *batches, struct outbox *outbox);

#endif
