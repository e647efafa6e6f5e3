#include "models/arima/bfgs.h"

#include "models/arima/order.h"

#include <math.h>
#include <string.h>

#define STEP_REDUCTION 0.2
#define SUFFICIENT_DECREASE 1e-4
#define TOLERANCE 0x1p-26

enum { MAX_ITERATIONS = 100, MAX = ARIMA_MAX_COEFFICIENTS };

/* Points 2i and 2i + 1 of a batch are the central difference in parameter i. */
#define PAIR(i)                                                                                    \
    {                                                                                              \
        [2 * (i)] = ARIMA_DIFFERENCE_STEP, -ARIMA_DIFFERENCE_STEP                                  \
    }
static const arima_offsets differences = {
    PAIR(0), PAIR(1), PAIR(2),  PAIR(3),  PAIR(4),  PAIR(5),  PAIR(6),  PAIR(7),
    PAIR(8), PAIR(9), PAIR(10), PAIR(11), PAIR(12), PAIR(13), PAIR(14),
};

typedef struct {
    const arima_objective *objective;
    int n;
    double *x, gradient[MAX], direction[MAX];
    double metric[MAX][MAX]; /* estimates the inverse Hessian */
    arima_batch batch;
    bool differenced; /* the batch holds the differences around x */
    /* A hopeful batch is the differences around the full step, then the first steps themselves. */
    double hopeful_steps[ARIMA_BATCH_SIZE];
} minimiser;

static int whole_vectors(const minimiser *m, int count)
{
    const int lanes = m->objective->kernel->lanes;
    return (count + lanes - 1) & -lanes;
}

static void evaluate(minimiser *m, const double *steps, const arima_offsets *offsets, int count)
{
    m->batch.steps = steps;
    m->batch.offsets = offsets;
    m->objective->kernel->evaluate(m->objective, &m->batch, count);
}

static void fill_steps(double *steps, double first, int count)
{
    for (int j = 0; j < count; j++)
        steps[j] = j ? steps[j - 1] * STEP_REDUCTION : first;
}

static bool update_gradient(minimiser *m)
{
    if (!m->differenced)
        evaluate(m, arima_zeros[0], &differences, 2 * m->n);
    bool finite = true;
    for (int i = 0; i < m->n; i++) {
        m->gradient[i] = (m->batch.f[2 * i] - m->batch.f[2 * i + 1]) / (2 * ARIMA_DIFFERENCE_STEP);
        finite &= isfinite(m->gradient[i]) != 0;
    }
    return finite;
}

/* Nash's test of whether a step changes any parameter. */
static bool moves(const minimiser *m, double step)
{
    for (int i = 0; i < m->n; i++)
        if (10 + m->x[i] != 10 + (m->x[i] + step * m->direction[i]))
            return true;
    return false;
}

/* Backtracks along the direction, moves x, and returns the step, or 0 if none was found. *value
 * becomes the last one tried. Several steps are evaluated at once, and with `hopeful` also the
 * gradient at the first, which changes the time taken and never the result. */
static double search_line(minimiser *m, double slope, bool hopeful, double *value)
{
    const double start = *value;
    double step = 1;
    for (int next = 0, count = 0;; next++) {
        if (!moves(m, step))
            return 0;
        if (hopeful && step == 1) {
            next = 2 * m->n;
            count = whole_vectors(m, next + 1);
            evaluate(m, m->hopeful_steps, &differences, count);
        } else if (next == count) {
            double steps[ARIMA_MAX_LANES];
            next = 0;
            count = whole_vectors(m, 1);
            fill_steps(steps, step, count);
            evaluate(m, steps, &arima_zeros, count);
        }
        *value = m->batch.f[next];
        if (isfinite(*value) && *value <= start + slope * step * SUFFICIENT_DECREASE)
            break;
        step *= STEP_REDUCTION;
    }
    m->differenced = hopeful && step == 1;
    for (int i = 0; i < m->n; i++)
        m->x[i] += step * m->direction[i];
    return step;
}

static void reset_metric(minimiser *m)
{
    for (int i = 0; i < m->n; i++)
        for (int j = 0; j < m->n; j++)
            m->metric[i][j] = i == j;
}

/* Sets the direction, and returns the slope along it. */
static double choose_direction(minimiser *m)
{
    double slope = 0;
    for (int i = 0; i < m->n; i++) {
        double sum = 0;
        for (int j = 0; j < m->n; j++)
            sum -= m->metric[i][j] * m->gradient[j];
        m->direction[i] = sum;
        slope += sum * m->gradient[i];
    }
    return slope;
}

/* Returns false if the curvature along the step is not positive. */
static bool update_metric(minimiser *m, double step, const double *old_gradient)
{
    double moved[MAX], turned[MAX], image[MAX], curvature = 0, length = 0;
    for (int i = 0; i < m->n; i++) {
        moved[i] = step * m->direction[i];
        turned[i] = m->gradient[i] - old_gradient[i];
        curvature += moved[i] * turned[i];
    }
    if (!(curvature > 0))
        return false;
    for (int i = 0; i < m->n; i++) {
        double sum = 0;
        for (int j = 0; j < m->n; j++)
            sum += m->metric[i][j] * turned[j];
        image[i] = sum;
        length += sum * turned[i];
    }
    const double inverse = 1 / curvature, weight = 1 + length * inverse;
    for (int i = 0; i < m->n; i++) {
        const double along = (weight * moved[i] - image[i]) * inverse, across = moved[i] * inverse;
        for (int j = 0; j <= i; j++)
            m->metric[j][i] = m->metric[i][j] += along * moved[j] - across * image[j];
    }
    return true;
}

static arima_outcome descend(minimiser *m, double *value)
{
    const bool one_vector = 2 * m->n < m->objective->kernel->lanes;
    double step = 0;
    int age = 0; /* updates since the metric was the identity */
    for (int iteration = 1; iteration < MAX_ITERATIONS;) {
        if (age == 0)
            reset_metric(m);
        const double slope = choose_direction(m), before = *value;
        const double tolerance = TOLERANCE * (fabs(before) + TOLERANCE);
        /* A full step tends to follow a full step, and the last steps need no gradient. */
        const bool hopeful = one_vector || (step == 1 && age > 0 && -slope > 2 * tolerance);
        step = slope < 0 && isfinite(slope) ? search_line(m, slope, hopeful, value) : 0;
        const bool progress = fabs(*value - before) > tolerance;
        if (step == 0 || !progress) {
            if (progress)
                *value = before;
            if (age == 0)
                return ARIMA_CONVERGED;
            age = 0;
            continue;
        }
        double old_gradient[MAX];
        memcpy(old_gradient, m->gradient, sizeof old_gradient);
        if (!update_gradient(m))
            return ARIMA_NOT_FINITE;
        iteration++;
        age = update_metric(m, step, old_gradient) && age < 2 * m->n ? age + 1 : 0;
    }
    return ARIMA_ITERATION_LIMIT;
}

arima_outcome arima_minimise(const arima_objective *objective, double *x, double *value)
{
    minimiser m;
    m.objective = objective;
    m.n = arima_coefficient_count(&objective->order);
    m.batch.origin = m.x = x;
    m.batch.direction = memset(m.direction, 0, sizeof m.direction);
    for (int j = 0; j < 2 * m.n; j++)
        m.hopeful_steps[j] = 1;
    fill_steps(m.hopeful_steps + 2 * m.n, 1, whole_vectors(&m, 2 * m.n + 1) - 2 * m.n);

    evaluate(&m, arima_zeros[0], &differences, 2 * m.n + 1);
    m.differenced = true;
    *value = m.batch.f[2 * m.n];
    if (!isfinite(*value) || !update_gradient(&m))
        return ARIMA_NOT_FINITE;
    return descend(&m, value);
}
