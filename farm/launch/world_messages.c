#include "launch/world_messages.h"

#include "base/clock.h"

bool world_message_completes(MPI_Request *request, double deadline)
{
    for (int done;; clock_sleep(1e-3)) {
        MPI_Test(request, &done, MPI_STATUS_IGNORE);
        if (done || clock_seconds() > deadline)
            return done;
    }
}
