/* Routines that misbehave as a package's compiled code might, for R's .C(). */

#include <stdlib.h>

void fault_segfault(void);
void fault_abort(void);
void fault_exit(void);
void fault_spin(void);

static int *volatile nowhere;

void fault_segfault(void)
{
    *nowhere = 1;
}

void fault_abort(void)
{
    abort();
}

void fault_exit(void)
{
    exit(0);
}

void fault_spin(void)
{
    while (!nowhere)
        continue;
}
