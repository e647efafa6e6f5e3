#ifndef DRIVE_DRIVE_H
#define DRIVE_DRIVE_H

/* Brings a run directory up to date on a farm: claims it, checks that it is the same run, runs
 * what is missing and writes the outputs. */

#include <jansson.h>

#include "drive/round.h"

/* The members are borrowed. */
struct order {
    const char *folder;
    const char *kind; /* "run", "forecast" or "r" */
    struct round_plan plan;
    bool seed_given;
    uint64_t reps; /* 0 if tasks are not repeated */
    const char *script_name;
    struct bytes script; /* with no name there is none */

    /* A resume is refused if a member of this differs. The message calls one whose name is a single
     * word by its flag, and gives the values; any other by its name alone, as in "the function". */
    json_t *settings;
    json_t *about; /* further members of the manifest */

    /* Writes the task list, with store/tasklist.h. */
    bool (*write_tasks)(struct order *order, int fd, const char *name, struct error *error);

    const char *program; /* as in rankfarm_options */
    unsigned threads;
    bool fresh;
    bool keep_results;
    bool exact_text;
    bool quiet; /* no note of how many tasks are to run */
};

enum drive_status {
    DRIVE_ALL_OK,
    DRIVE_SOME_FAILED,
    DRIVE_STOPPED, /* by the observer or a signal */
    DRIVE_REFUSED, /* the error says why */
    DRIVE_BROKEN,  /* and here too; the run can be resumed */
};

/* Notes go to the plan's observer, and the summary is appended to `summary`. */
enum drive_status drive(rankfarm_farm *farm, struct order *order, struct buffer *summary,
                        struct error *error);

#endif
