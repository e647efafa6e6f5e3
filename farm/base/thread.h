#ifndef BASE_THREAD_H
#define BASE_THREAD_H

/* A thread that takes no signals, and must make no MPI calls. It lies within a structure of its
 * owner's (base/container.h). */

#include <pthread.h>

#include "base/error.h"

struct thread {
    void (*work)(struct thread *thread);
    pthread_t id;
};

/* After success, thread_join must follow, unless the thread lasts as long as the process. */
bool thread_start(struct thread *thread, void (*work)(struct thread *thread), struct error *error);
void thread_join(struct thread *thread);

#endif
