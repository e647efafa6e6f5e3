#include "guest/threads.h"

#include <stdio.h>
#include <stdlib.h>

void threads_limit(unsigned count)
{
    static const char *const variables[] = {
        "OPENBLAS_NUM_THREADS",    "GOTO_NUM_THREADS",          "OMP_NUM_THREADS",
        "OMP_THREAD_LIMIT",        "MKL_NUM_THREADS",           "BLIS_NUM_THREADS",
        "R_DATATABLE_NUM_THREADS", "RCPP_PARALLEL_NUM_THREADS", "MC_CORES",
    };
    char text[32];
    snprintf(text, sizeof text, "%u", count);
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
        setenv(variables[i], text, 1);
    snprintf(text, sizeof text, "MKL_DOMAIN_ALL=%u", count);
    setenv("MKL_DOMAIN_NUM_THREADS", text, 1);
}
