#include "cli/stop.h"

#include <math.h>
#include <sys/time.h>

#include "base/clock.h"

volatile sig_atomic_t stop_signal;
static double deadline = INFINITY;
static volatile sig_atomic_t interrupting;

/* The timer repeats, since any one signal may come between two waits. */
static void interrupt_after(time_t seconds)
{
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100000}, {seconds, 100000}}, NULL);
}

static void note_signal(int number)
{
    if (number == SIGALRM)
        return;
    stop_signal = number;
    if (interrupting)
        interrupt_after(0);
}

static void install_handlers(int flags)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGHUP, SIGALRM};
    const struct sigaction noting = {.sa_handler = note_signal, .sa_flags = flags};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction before;
        sigaction(numbers[i], &noting, &before);
        if (numbers[i] == SIGHUP && before.sa_handler == SIG_IGN) /* nohup stays in force */
            sigaction(SIGHUP, &before, NULL);
    }
}

void stop_catch_signals(void)
{
    install_handlers(SA_RESTART);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then an error like a full disk */
}

void stop_after(double seconds)
{
    deadline = seconds > 0 ? clock_seconds() + seconds : INFINITY;
}

bool stop_is_due(void)
{
    return stop_signal || clock_seconds() >= deadline;
}

void stop_interrupt_waits(bool on)
{
    interrupting = on;
    install_handlers(on ? 0 : SA_RESTART);
    if (!on)
        setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    else if (isfinite(deadline))
        interrupt_after((time_t)fmin(fmax(ceil(deadline - clock_seconds()), 0), 1e9));
    if (on && stop_signal)
        interrupt_after(0);
}
