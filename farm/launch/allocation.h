#ifndef LAUNCH_ALLOCATION_H
#define LAUNCH_ALLOCATION_H

/* What a launcher or a batch scheduler has given this process, as a pure function of what the
 * process can see. docs/cluster.md has the rules. */

#include "base/buffer.h"

/* Slurm's task is the process that srun or sbatch started: this one, or one above it. */
struct slurm_task {
    enum task_input { INPUT_OTHER, INPUT_PIPE, INPUT_TERMINAL } input;
    bool is_this_process;
    bool is_batch_script; /* false if that cannot be seen */
};

struct surroundings {
    const char *const *environment; /* "NAME=value" texts, and then NULL */
    const char *node_file;          /* the text of PBS's, Grid Engine's or LSF's list of hosts */
    unsigned cpus;                  /* that this process may use */
    struct slurm_task task;
};

struct launch {
    const char *variable; /* that gave the size; NULL if no launcher started this process */
    int size;             /* 0 if the launcher does not tell */
    int rank;
};

struct allocation {
    struct launch launch;
    /* The variables of a Slurm step are set, but MPI must not see them: the step has one task, or
     * is a shell, or was left behind by the shell that submitted this job. */
    bool idle_step;
    bool lone_task; /* of those, the first */

    bool in_job;
    unsigned ranks; /* for a user who names no number */
    bool local;     /* all ranks belong on this host */
    /* Otherwise either of these may say where: a line with the host's name for each rank, or the
     * ranks on each of Slurm's nodes, as in "2(x3),1". */
    struct buffer hosts;
    struct buffer ranks_per_node;
};

/* For ranks of `threads` threads each. allocation_free follows. */
struct allocation allocation_read(const struct surroundings *surroundings, unsigned threads);
void allocation_free(struct allocation *allocation);

#endif
