#ifndef GUEST_THREADS_H
#define GUEST_THREADS_H

/* Sets every variable by which a numerical library learns how many threads it may use. */
void threads_limit(unsigned count);

#endif
