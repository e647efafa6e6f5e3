#ifndef NET_TETHER_H
#define NET_TETHER_H

/* The socket between a supervisor and its rank 0. It has no name in the file system, and each end
 * accepts only a process of the same user. */

#include <stdbool.h>
#include <sys/types.h>

/* The supervisor's end. Listening puts the socket's name in the environment. Accepting hands over
 * descriptors 0 to 2. Both return a descriptor, or -1. */
int tether_listen(void);
int tether_accept(int listener, pid_t *peer);

enum { TETHER_BEGUN = 255 }; /* any other byte from rank 0 is its exit status */

/* Rank 0's end: takes over the supervisor's descriptors, and from then on dies with it. False if
 * there is no supervisor on this host. */
bool tether_attach(void);
void tether_tell(int byte);

#endif
