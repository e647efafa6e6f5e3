#ifndef BASE_SEGMENT_H
#define BASE_SEGMENT_H

/* A segment is data that the processes of one host share: a sealed file in memory, known by the
 * hash_text of its content. It is in no file system, so it needs no room in /dev/shm, and it lasts
 * only while a process has it open or mapped, however those end.
 *
 * The functions that return a descriptor give -1 on failure. */

#include "base/hash.h"

struct segment_place {
    uint64_t offset;
    char id[HASH_TEXT_SIZE];
};

/* An empty segment for `size` bytes. Write those, and then seal it. Both set errno on failure. */
int segment_create(const char *id, uint64_t size);
bool segment_seal(int fd);

/* Opens a sealed segment that a process of this user has open on this host. */
int segment_find(const char *id);

/* Pass a segment over a local stream socket, as one byte. */
bool segment_send(int socket, int fd);
int segment_receive(int socket);

#endif
