#include <mpi.h>
#include <stdlib.h>

#include "base/clock.h"
#include "launch/doctor/doctor.h"
#include "launch/world_messages.h"

/* Long enough to go the way that large results go, which can fail where short messages work. */
enum { LEAST_BYTES = 256 << 10 };

/* In both directions, MPI keeps the bytes of a message that does not complete. */
static bool send_findings(const json_t *findings, double deadline)
{
    char *text = json_dumps(findings, JSON_COMPACT);
    struct buffer message = {0};
    buffer_printf(&message, "%-*s", LEAST_BYTES, text ? text : "");
    free(text);
    MPI_Request request;
    MPI_Isend(message.data, (int)message.size, MPI_BYTE, 0, WORLD_TAG_FINDINGS, MPI_COMM_WORLD,
              &request);
    if (!world_message_completes(&request, deadline))
        return false;
    buffer_free(&message);
    return true;
}

static bool receive_findings(json_t *ranks, double deadline)
{
    MPI_Status status;
    for (int arrived;; clock_sleep(1e-3)) {
        MPI_Iprobe(MPI_ANY_SOURCE, WORLD_TAG_FINDINGS, MPI_COMM_WORLD, &arrived, &status);
        if (arrived)
            break;
        if (clock_seconds() > deadline)
            return false;
    }
    int size;
    MPI_Get_count(&status, MPI_BYTE, &size);
    struct buffer message = {0};
    if (!buffer_reserve(&message, (size_t)size))
        return false;
    MPI_Request request;
    MPI_Irecv(message.data, size, MPI_BYTE, status.MPI_SOURCE, WORLD_TAG_FINDINGS, MPI_COMM_WORLD,
              &request);
    if (!world_message_completes(&request, deadline))
        return false;
    json_array_set_new(ranks, (size_t)status.MPI_SOURCE,
                       json_loadb((const char *)message.data, (size_t)size, 0, NULL));
    buffer_free(&message);
    return true;
}

json_t *doctor_gather(json_t *findings, double seconds, bool *whole)
{
    int rank;
    int size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank > 0) {
        *whole = send_findings(findings, clock_seconds() + 2 * seconds); /* rank 0 speaks first */
        return NULL;
    }
    json_t *ranks = json_pack("[O]", findings);
    for (int i = 1; i < size; i++)
        json_array_append_new(ranks, json_null());
    *whole = true;
    for (int i = 1; *whole && i < size; i++)
        *whole = receive_findings(ranks, clock_seconds() + seconds);
    return ranks;
}
