#ifndef LAUNCH_SURROUNDINGS_H
#define LAUNCH_SURROUNDINGS_H

/* Gathers what allocation_read needs, for this process. Links no MPI. */

#include <sys/types.h>

#include "launch/allocation.h"

/* 0 if it cannot be seen. */
pid_t surroundings_parent_of(pid_t process);

/* The CPUs that this process may use, by its affinity and its control group's quota. */
unsigned surroundings_cpus(void);

/* An `interactive` process, such as an R session, is a shell to Slurm's steps and never a rank. */
struct allocation surroundings_allocation(unsigned threads, bool interactive);

struct launch surroundings_launch(void);

/* Returns the allocation, after removing an idle step's variables from the environment. */
struct allocation surroundings_enter(unsigned threads);

#endif
