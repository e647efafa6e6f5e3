#ifndef DOCTOR_DOCTOR_H
#define DOCTOR_DOCTOR_H

/* Every rank examines itself, and rank 0 judges the findings. A rank's findings are an object:
 *
 *   host       its name
 *   facts      texts by label, which should be the same on every host
 *   packages   R packages' versions by name, likewise
 *   cpus       the numbers of the CPUs that its interpreter may use
 *   tasks      how many of its trial tasks gave the right answer
 *   problems   texts that say what is wrong and what to do
 *   notes      likewise, for what does not stop a run
 */

#include <jansson.h>

#include "base/buffer.h"
#include "base/error.h"
#include "launch/transport.h"

/* Starts an interpreter and runs a few tasks in it. A new reference. */
json_t *doctor_examine(unsigned threads, const struct transport_choice *transport);

/* Adds what is wrong with the launchers that a user would reach from here. */
void doctor_check_launchers(json_t *findings);

/* Appends to a rank's "problems" or "notes". */
void doctor_add(json_t *findings, const char *list, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Every rank calls it. Rank 0 gets an array by rank, with null for a rank that was silent for
 * `seconds`; the others get NULL. `whole` is false if a message is still under way, so that
 * MPI_Finalize would hang. */
json_t *doctor_gather(json_t *findings, double seconds, bool *whole);

/* Words the findings of all ranks. Returns the number of problems. */
size_t doctor_report(const json_t *ranks, unsigned threads, struct buffer *report);

#endif
