#ifndef FORECAST_SCORES_H
#define FORECAST_SCORES_H

/* How well a forecast run did on the points that --holdout kept back. */

#include "rundir/manifest.h"

#define FILE_SCORES "scores.csv"

/* A measure's naive counterpart stands SCORE_MEASURES after it. */
enum { SCORE_SMAPE, SCORE_MASE, SCORE_MEASURES, SCORE_COUNT = 2 * SCORE_MEASURES };

/* The points kept back of each series. */
uint64_t scores_holdout(const json_t *manifest);

/* The "scores" attribute of a result, with NA for what it lacks. */
void scores_read(struct bytes result, double scores[SCORE_COUNT]);

/* A series counts towards a measure only if its naive score is defined too, so that the two means
 * are of the same series. {0} is empty. */
struct score_means {
    uint64_t series[SCORE_MEASURES];
    double sums[SCORE_COUNT];
};

void scores_add(struct score_means *means, const double scores[SCORE_COUNT]);

/* NaN if no series counted. */
double scores_mean(const struct score_means *means, size_t score);

/* With a holdout, writes a row for each series that was forecast, and appends to the summary. */
bool scores_write(const struct rundir *run, struct buffer *summary, struct error *error);

#endif
