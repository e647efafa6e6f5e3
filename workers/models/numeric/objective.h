/* A function to minimise that is evaluated at several points at once, one in each SIMD lane. */
#ifndef NUMERIC_OBJECTIVE_H
#define NUMERIC_OBJECTIVE_H

#include "models/numeric/vector_path.h"

enum {
    OBJECTIVE_MAX_DIMENSION = 79,
    BATCH_MAX_POINTS = 2 * OBJECTIVE_MAX_DIMENSION + 2, /* central differences, in whole vectors */
};

/* Element i of point j is origin[i] + steps[j] * direction[i] + offsets[i * stride + j]. The kernel
 * does the sums, because for a short series laying out points one by one costs a tenth of the time.
 */
struct point_batch {
    const double *origin, *direction, *steps, *offsets;
    int stride;
    double *values; /* not finite where the objective is undefined */
};

/* For a batch's direction or steps, and with a stride of 0 for its offsets. */
extern const double batch_zeros[BATCH_MAX_POINTS];

/* The head of a model's own structure. */
struct objective {
    int lanes;
    /* Evaluates the first `count` points, rounded up to whole vectors. */
    void (*evaluate)(const struct objective *objective, const struct point_batch *batch, int count);
};

#endif
