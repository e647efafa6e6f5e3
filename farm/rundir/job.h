#ifndef RUNDIR_JOB_H
#define RUNDIR_JOB_H

/* All that differs between kinds of job. Each kind is a folder of farm/jobs. */

#include "rundir/manifest.h"

/* The first member of each kind's own structure. */
struct job {
    const struct job_kind *kind;
    const char *script_name; /* NULL if the run directory keeps no script */
    struct bytes script;
    struct hash input; /* `open` may set it, if this and the command alone decide the task list */
};

struct job_kind {
    const char *name; /* as the manifest has it */

    /* The worker program, as in rankfarm_options. Every rank asks, before the job is opened.
     * Without this function it is R. */
    const char *(*program)(const struct job *job);

    /* Reads and checks the input, on rank 0. `close` is due either way. A job that comes ready-made
     * has neither. */
    bool (*open)(struct job *job, struct error *error);
    void (*close)(struct job *job);

    /* Appends the value that tells a worker what to run. */
    void (*put_setup)(const struct job *job, struct buffer *setup);

    /* Adds the settings that a resume must find unchanged. */
    void (*add_settings)(const struct job *job, json_t *settings);

    /* Writes the task list, with rundir/tasklist.h. Called once at most. */
    bool (*write_tasks)(struct job *job, int fd, const char *name, struct error *error);

    /* Brings a folder of the files that its set-up refers to up to date. May be NULL. */
    bool (*write_shared)(const struct job *job, const char *folder, struct error *error);

    /* The rest serves any run directory of the kind, and may be NULL. */

    /* Its further output files; the list ends with NULL. `write_files` writes those that the run
     * calls for, and appends whole lines for the summary. */
    const char *const *files;
    bool (*write_files)(const struct rundir *run, struct buffer *summary, struct error *error);

    /* Its part of the report: a new reference, or NULL on failure, and the script that draws it.
     * With `report_matches`, a `match` narrows the part to tasks whose names contain it. */
    json_t *(*report_data)(const struct rundir *run, const char *match, struct error *error);
    struct bytes (*report_script)(void);
    bool report_matches;
};

static inline const char *job_program(const struct job *job)
{
    return job->kind->program ? job->kind->program(job) : NULL;
}

#endif
