#ifndef SUPERVISOR_STATE_H
#define SUPERVISOR_STATE_H

/* The inside of a supervisor, shared by supervisor.c (an interpreter's life) and verdict.c (its
 * death). */

#include "engine/supervisor/batches.h"
#include "engine/supervisor/capture.h"
#include "engine/supervisor/options.h"

enum sentence { NOT_KILLED, KILLED_FOR_TIME, KILLED_FOR_MEMORY };

/* A failure that is held back a little, in case the whole job is being stopped. */
struct verdict {
    double due; /* 0 if there is none */
    bool of_job;
    struct outcome outcome;
    struct error words;
};

struct supervisor {
    struct supervisor_options options;
    struct rules rules;
    struct bytes setup;
    bool in_job;
    bool broken; /* the job cannot run here, and the report says so */
    struct batches batches;
    uint64_t recall;
    struct buffer cancels; /* ids */
    uint64_t question;     /* the serial of the one that is open, or 0 */

    struct process process;
    uint64_t jobs_given;  /* to this process */
    struct buffer frames; /* on their way down; the set-up is sent from where it is */
    size_t frames_sent;
    size_t setup_at; /* where in `frames` it belongs */
    size_t setup_left;
    bool deaf; /* the socket has closed */
    struct capture capture;
    double next_memory_check;
    enum sentence sentence;
    int64_t sentenced_since;
    unsigned vain_starts;
    struct verdict verdict;

    struct buffer report; /* whole records, then perhaps the start of one */
    size_t whole;
    double report_due;
};

/* Call after adding whole records to the report. */
void supervisor_reported(struct supervisor *supervisor, bool urgent);

/* Decides what the death of the interpreter means, after its records have been read. */
void verdict_reach(struct supervisor *supervisor);

/* Reports the verdict once it is due. */
void verdict_deliver(struct supervisor *supervisor);

void verdict_fail_job(struct supervisor *supervisor, const char *why);

#endif
