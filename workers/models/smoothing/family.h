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

/* A model whose AICc is more than `margin` above the best may be left short of its optimum. A
 * season longer than ETS_MAX_PERIOD is ignored. Returns false if memory runs out. */
bool ets_fit_family(const struct problem *problem, double margin, struct ets_family *family);

#endif
