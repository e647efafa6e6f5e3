#ifndef FORECAST_BACKTEST_H
#define FORECAST_BACKTEST_H

/* The backtest of a whole run: its files, and its scores over all series. */

#include "jobs/forecast/recorded.h"
#include "jobs/forecast/series/result.h"

#define FILE_BACKTEST "backtest.csv"

enum measure { MEASURE_MASE, MEASURE_SMAPE, MEASURE_RMSSE, MEASURES };

/* Methods are numbered as in the request, and the seasonal naive follows them. */
struct backtest_scores {
    uint64_t series; /* with any point to score */
    uint64_t intermittent;
    uint64_t counted[MEASURES]; /* series for which the measure is defined */
    double sums[MOST_METHODS + 1][MEASURES];
    uint64_t wins[MOST_METHODS][MEASURES]; /* over the seasonal naive */
    struct tally *by_step;                 /* [method_count + 1][horizon], of all series together */
    struct tally *room;
};

/* backtest_free is due either way. */
bool backtest_score(struct backtest_scores *scores, const struct rundir *run,
                    const struct request *request, struct error *error);
void backtest_free(struct backtest_scores *scores);

/* The mean over the series; NaN if there are none. */
double backtest_mean(const struct backtest_scores *scores, size_t method, enum measure measure);

/* RMSSE if most series are intermittent, and else MASE; sMAPE if that one is nowhere defined. */
enum measure backtest_leading_measure(const struct backtest_scores *scores);

const char *backtest_measure_name(enum measure measure);

double backtest_measure(const struct accuracy *accuracy, enum measure measure);

/* Writes backtest.csv and scores.csv, and appends to the summary. */
bool backtest_write(const struct rundir *run, const struct request *request, struct buffer *summary,
                    struct error *error);

#endif
