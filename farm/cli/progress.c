#include "cli/progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/units.h"

void progress_begin(struct progress *progress)
{
    const char *kind = getenv("TERM");
    *progress = (struct progress){.terminal = isatty(STDERR_FILENO) &&
                                              !(kind && strcmp(kind, "dumb") == 0)};
}

static void add_pace(const struct progress *progress, const struct ledger *ledger, double now,
                     struct buffer *line)
{
    /* While there are few results, the time before the first is most of what is known. */
    const bool settled = ledger->round_entries > progress->first_count + 4 * ledger->round.workers;
    const double rate = settled ? (double)(ledger->round_entries - progress->first_count) /
                                      (now - progress->first_time)
                                : (double)ledger->round_entries / (now - progress->started);
    if (rate >= 100)
        buffer_printf(line, ", %s/s", units_count((uint64_t)rate).text);
    else if (rate >= 1)
        buffer_printf(line, ", %.1f/s", rate);
    else
        buffer_printf(line, rate * 60 >= 1 ? ", %.1f/min" : ", %.1f/h",
                      rate * (rate * 60 >= 1 ? 60 : 3600));
    const double left = (double)(ledger->round.planned - ledger->round_entries) / rate;
    buffer_printf(line, ", %s left", units_duration(ceil(left)).text);
}

static void draw_bar(double share, const char *text)
{
    struct winsize window;
    const int columns =
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
    const int width = columns >= 100 ? 30 : columns >= 76 ? 16 : 0;
    char bar[40] = "";
    if (width > 0) {
        snprintf(bar, sizeof bar, "[%*s] ", width, "");
        memset(bar + 1, '#', (size_t)(share * width));
    }
    fprintf(stderr, "\r%s%.*s\033[K", bar, columns - 1 - (int)strlen(bar), text);
}

void progress_show(struct progress *progress, const struct ledger *ledger)
{
    const double now = clock_seconds();
    if (progress->started == 0) {
        progress->started = now;
        progress->due = now + (progress->terminal ? 0.1 : 5);
    }
    if (progress->first_count == 0) {
        progress->first_count = ledger->round_entries;
        progress->first_time = now;
    }
    if (now < progress->due)
        return;
    progress->due =
        now + (progress->terminal ? 0.2 : fmin(fmax((now - progress->started) / 2, 10), 300));

    const uint64_t done = ledger->tasks - (ledger->round.planned - ledger->round_entries);
    const double share = (double)done / (double)ledger->tasks;
    struct buffer line = {0};
    buffer_printf(&line, "%s of %s (%d%%)", units_count(done).text, units_count(ledger->tasks).text,
                  (int)(share * 100));
    if (ledger_failures(ledger) > 0)
        buffer_printf(&line, ", %s failed", units_count(ledger_failures(ledger)).text);
    if (ledger->round_entries > 0)
        add_pace(progress, ledger, now, &line);
    if (progress->terminal)
        draw_bar(share, buffer_text(&line));
    else
        log_note("%s", buffer_text(&line));
    progress->drawn = progress->terminal;
    buffer_free(&line);
}

void progress_erase(struct progress *progress)
{
    if (progress->drawn)
        fputs("\r\033[K", stderr);
    progress->drawn = false;
}
