#ifndef LAUNCH_FOREGROUND_SOCKET_H
#define LAUNCH_FOREGROUND_SOCKET_H

/* The sockets between a foreground process and its ranks. They have no name in the file system, and
 * each end accepts only a process of the same user. */

#include <stdbool.h>
#include <sys/types.h>

/* Ranks other than 0 are never accepted: they only wait in the queue until it closes. */
enum foreground_kind { FOREGROUND_MASTER, FOREGROUND_OTHERS };

/* The foreground process's end. Listening puts the socket's name in the environment. Accepting
 * hands over descriptors 0 to 2. Both return a descriptor, or -1. */
int foreground_listen(enum foreground_kind kind);
int foreground_accept(int listener, pid_t *peer);

enum { FOREGROUND_BEGUN = 255 }; /* any other byte from rank 0 is its exit status */

/* Rank 0's end: takes over the foreground process's descriptors, and from then on dies with it.
 * False if there is no foreground process on this host. */
bool foreground_attach(void);
void foreground_tell(int byte);

/* Another rank's end: it dies with the foreground process at once, where a launcher would take
 * seconds. */
void foreground_leash(void);

#endif
