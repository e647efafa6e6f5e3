/* rankfarm-r: the embedded interpreter. It starts R as Rscript would and hands over to serve.R. */

#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "guest/threads.h"
#include "r/tasks.h"
#include "wire/rvalue/rvalue.h"

#define R_INTERFACE_PTRS
#include <Rembedded.h>
#include <Rinterface.h>

static const unsigned char r_code[] = {
#include "workers/r/code.inc"
};

static struct guest guest;
static SEXP home; /* of the R code */
static bool serving;
static const char *last_exit;
static char why_left[64]; /* set when a task called quit() */

static void write_console(const char *text, int size, int kind)
{
    guest.printed = true;
    file_write_all(kind == 0 ? STDOUT_FILENO : STDERR_FILENO,
                   (struct bytes){(const uint8_t *)text, (size_t)size});
}

/* quit() would otherwise end the process with status 0, as if all were well. */
static void intercept_quit(SA_TYPE action, int status, int run_last)
{
    (void)run_last;
    if (!serving || guest_is_fork() || action == SA_SUICIDE)
        _exit(status);
    snprintf(why_left, sizeof why_left, "quit() was called, with status %d", status);
    Rf_jump_to_toplevel();
}

static void carry_on(int number)
{
    (void)number;
}

static void start_r(void)
{
    char *arguments[] = {"R", "--no-echo", "--no-restore", "--no-save", "--no-readline"};
    R_SignalHandlers = 0; /* R's would save .RData on SIGUSR1, and prompt after a segfault */
    signal(SIGPIPE, carry_on);
    Rf_initialize_R(sizeof arguments / sizeof *arguments, arguments);
    R_Interactive = FALSE;
    R_Outputfile = R_Consolefile = NULL;
    ptr_R_WriteConsole = NULL;
    ptr_R_WriteConsoleEx = write_console;
    ptr_R_CleanUp = intercept_quit;
    /* Renviron files and profiles may have overridden the limits. */
    threads_limit(guest.channel->threads);
    setup_Rmainloop();
    threads_limit(guest.channel->threads);
}

static void load_code(void)
{
    home = R_NewEnv(R_BaseEnv, TRUE, 0);
    R_PreserveObject(home);
    Rf_eval(PROTECT(rvalue_unserialize((struct bytes){r_code, sizeof r_code})), home);
    UNPROTECT(1);
}

static void serve(void *unused)
{
    (void)unused;
    SEXP why = PROTECT(last_exit ? Rf_mkString(last_exit) : R_NilValue);
    why_left[0] = '\0';
    Rf_eval(PROTECT(Rf_lang2(Rf_install("serve"), why)), home);
    UNPROTECT(2);
}

static void wind_up(void *unused)
{
    (void)unused;
    R_RunExitFinalizers();
    Rf_KillAllDevices();
}

int main(void)
{
    /* By default glibc returns a large vector's pages at once, and the next faults them in again.
     */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    guest_open(&guest);
    start_r();
    tasks_register(&guest);
    load_code();
    serving = true;
    /* No handler sees a jump to the top level, so it is caught here. If R cannot even record that
     * as a failure, the interpreter has crashed. */
    uint64_t written = 0;
    for (int vain = 0; !R_ToplevelExec(serve, NULL); written = guest.head) {
        vain = guest.head == written ? vain + 1 : 0;
        if (vain > 1)
            return 1;
        last_exit = why_left[0] ? why_left : "R jumped to its top level";
    }
    serving = false;
    R_ToplevelExec(wind_up, NULL);
    fflush(NULL);
    _exit(0);
}
