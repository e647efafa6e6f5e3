#ifndef LAUNCH_ALLOCATION_H
#define LAUNCH_ALLOCATION_H

/* The ranks that a batch scheduler has given the surrounding job; 0 outside one. */
unsigned allocation_ranks(void);

/* The CPUs that this process may use, by its affinity and its control group's quota. */
unsigned allocation_cpus(void);

#endif
