/* Fits the ETS models that forecast::ets() would consider. */
#ifndef SMOOTHING_FAMILY_H
#define SMOOTHING_FAMILY_H

#include "models/prediction.h"
#include "models/smoothing/optimise.h"

enum { ETS_MAX_FORMS = 15 };

struct ets_family {
    struct ets_fit fits[ETS_MAX_FORMS];
    int count, best;
};

struct ets_search {
    double
        margin; /* a model whose AICc is this far above the best may be left short of its optimum */
    /* Whether to look for optima at which the slope or the season follows the last values closely.
     * They are sometimes the best by AICc, and forecast worse on average. */
    bool thorough;
};

/* A season longer than ETS_MAX_PERIOD is ignored. Returns false if memory runs out. */
bool ets_fit_family(const struct problem *problem, struct ets_search search,
                    struct ets_family *family);

#endif
