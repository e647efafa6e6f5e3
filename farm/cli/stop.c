#include "cli/stop.h"

#include <math.h>
#include <sys/time.h>

#include "base/clock.h"

volatile sig_atomic_t stop_signal;
static double deadline = INFINITY;

static void note_signal(int number)
{
    if (number != SIGALRM)
        stop_signal = number;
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
    install_handlers(on ? 0 : SA_RESTART);
    /* The timer repeats, since its first signal may come between two waits. */
    const time_t left = (time_t)fmin(fmax(deadline - clock_seconds(), 0), 1e9);
    const struct itimerval timer = {{0, 100000}, {left + 1, 0}};
    setitimer(ITIMER_REAL, on && isfinite(deadline) ? &timer : &(struct itimerval){0}, NULL);
}
