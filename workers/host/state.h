#ifndef HOST_STATE_H
#define HOST_STATE_H

/* The inside of a host, shared by host.c (an interpreter's life) and verdict.c (its death). */

#include "host/batches.h"
#include "host/capture.h"
#include "host/host.h"

enum sentence { NOT_KILLED, KILLED_FOR_TIME, KILLED_FOR_MEMORY };

/* A failure that is held back a little, in case the whole job is being stopped. */
struct verdict {
    double due; /* 0 if there is none */
    bool of_job;
    struct outcome outcome;
    struct error words;
};

struct host {
    struct host_options options;
    struct rules rules;
    struct bytes setup;
    bool in_job;
    bool broken; /* the job cannot run here, and the report says so */
    struct batches batches;
    uint64_t recall;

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
void host_reported(struct host *host, bool urgent);

/* Decides what the death of the interpreter means, after its records have been read. */
void verdict_reach(struct host *host);

/* Reports the verdict once it is due. */
void verdict_deliver(struct host *host);

void verdict_fail_job(struct host *host, const char *why);

#endif
