#ifndef HOST_HOST_H
#define HOST_HOST_H

/* A rank's interpreter, supervised: batches go in and reports come out. The host enforces the
 * job's rules, replaces an interpreter that dies, and retries or fails the task that it was on.
 * Only host_wait, host_halt, host_end and host_free block. */

#include "wire/channel.h"

struct host_options {
    const char *program; /* one of rankfarm's own; NULL for the R interpreter */
    unsigned threads;
    enum attachment attachment;
};

struct host;

/* Starts the interpreter at once, so that it warms up. NULL if memory has run out. */
struct host *host_new(const struct host_options *options);
void host_free(struct host *host);

/* `setup` is borrowed until host_end. */
void host_begin(struct host *host, const struct rules *rules, struct bytes setup);
void host_end(struct host *host);

/* Takes the buffer. */
void host_add(struct host *host, struct buffer *tasks, uint64_t count);

/* These are answered in a report. A halt keeps finished results and drops the other tasks. */
void host_recall(struct host *host, uint64_t most);
void host_halt(struct host *host);

/* Does what is due. Returns whether the interpreter had anything to say. */
bool host_step(struct host *host);

/* Sleeps until host_step has something to do, for at most `seconds`. */
void host_wait(const struct host *host, double seconds);

/* Swaps a report that is due into `report`, which must be empty. Until its reports are taken, a
 * host holds the interpreter back. */
bool host_take_report(struct host *host, struct buffer *report);

size_t host_batches(const struct host *host);
bool host_is_ready(const struct host *host);

/* The bytes of a large result that is on its way. */
size_t host_arriving(const struct host *host);

#endif
