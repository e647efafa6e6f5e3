#ifndef NET_TETHER_H
#define NET_TETHER_H

/* The sockets between a supervisor and its ranks. They have no name in the file system, and each
 * end accepts only a process of the same user. */

#include <stdbool.h>
#include <sys/types.h>

/* Ranks other than 0 are never accepted: they only wait in the queue until it closes. */
enum tether_kind { TETHER_MASTER, TETHER_OTHERS };

/* The supervisor's end. Listening puts the socket's name in the environment. Accepting hands over
 * descriptors 0 to 2. Both return a descriptor, or -1. */
int tether_listen(enum tether_kind kind);
int tether_accept(int listener, pid_t *peer);

enum { TETHER_BEGUN = 255 }; /* any other byte from rank 0 is its exit status */

/* Rank 0's end: takes over the supervisor's descriptors, and from then on dies with it. False if
 * there is no supervisor on this host. */
bool tether_attach(void);
void tether_tell(int byte);

/* Another rank's end: it dies with the supervisor at once, where a launcher would take seconds. */
void tether_leash(void);

#endif
