#include "r/interrupts.h"

#include <signal.h>

/* What R's own handler sets. In R's headers only together with a whole graphics device. */
extern int R_interrupts_pending;

static volatile sig_atomic_t heeding;

static void note_interrupt(int number)
{
    (void)number;
    if (heeding)
        R_interrupts_pending = 1;
}

SEXP heed_interrupts(SEXP heeded)
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESTART},
              NULL);
    heeding = Rf_asLogical(heeded);
    R_interrupts_pending = 0;
    return R_NilValue;
}
