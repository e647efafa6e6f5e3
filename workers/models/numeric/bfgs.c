#include "models/numeric/bfgs.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#define STEP_REDUCTION 0.2
#define SUFFICIENT_DECREASE 1e-4
#define TOLERANCE 0x1p-26
#define FORWARD_STEP 1e-7

enum { MAX_ITERATIONS = 100, MAX = OBJECTIVE_MAX_DIMENSION };

const double batch_zeros[BATCH_MAX_POINTS] = {0};

/* As offsets from element 2 * MAX with a stride of -2, these make points 2i and 2i + 1 the central
 * difference in parameter i. With a stride of -1, the others make point i a forward difference. */
static const double central[2 * MAX + BATCH_MAX_POINTS] = {[2 * MAX] = BFGS_DIFFERENCE_STEP,
                                                           -BFGS_DIFFERENCE_STEP};
static const double forward[MAX + BATCH_MAX_POINTS] = {[MAX] = FORWARD_STEP};

typedef struct {
    const struct objective *objective;
    int n;
    double *x, gradient[MAX], direction[MAX];
    double metric[MAX][MAX]; /* estimates the inverse Hessian */
    struct point_batch batch;
    double values[BATCH_MAX_POINTS];
    bool differenced; /* the batch holds the differences around x */
    /* A hopeful batch is the differences around the full step, then the first steps themselves. */
    double hopeful_steps[BATCH_MAX_POINTS];
} minimiser;

static int whole_vectors(const minimiser *m, int count)
{
    const int lanes = m->objective->lanes;
    return (count + lanes - 1) & -lanes;
}

static void evaluate(minimiser *m, const double *steps, bool differences, int count)
{
    m->batch.steps = steps;
    m->batch.offsets = differences ? central + 2 * MAX : batch_zeros;
    m->batch.stride = differences ? -2 : 0;
    m->objective->evaluate(m->objective, &m->batch, count);
}

static void fill_steps(double *steps, double first, int count)
{
    for (int j = 0; j < count; j++)
        steps[j] = j ? steps[j - 1] * STEP_REDUCTION : first;
}

static bool update_gradient(minimiser *m)
{
    if (!m->differenced)
        evaluate(m, batch_zeros, true, 2 * m->n);
    bool finite = true;
    for (int i = 0; i < m->n; i++) {
        m->gradient[i] = (m->values[2 * i] - m->values[2 * i + 1]) / (2 * BFGS_DIFFERENCE_STEP);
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
    const double before = *value;
    double step = 1;
    for (int next = 0, count = 0;; next++) {
        if (!moves(m, step))
            return 0;
        if (hopeful && step == 1) {
            next = 2 * m->n;
            count = whole_vectors(m, next + 1);
            evaluate(m, m->hopeful_steps, true, count);
        } else if (next == count) {
            double steps[VECTOR_MAX_LANES];
            next = 0;
            count = whole_vectors(m, 1);
            fill_steps(steps, step, count);
            evaluate(m, steps, false, count);
        }
        *value = m->values[next];
        if (isfinite(*value) && *value <= before + slope * step * SUFFICIENT_DECREASE)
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

static enum bfgs_outcome descend(minimiser *m, double *value)
{
    const bool one_vector = 2 * m->n < m->objective->lanes;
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
                return BFGS_CONVERGED;
            age = 0;
            continue;
        }
        double old_gradient[MAX];
        memcpy(old_gradient, m->gradient, (size_t)m->n * sizeof(double));
        if (!update_gradient(m))
            return BFGS_NOT_FINITE;
        iteration++;
        age = update_metric(m, step, old_gradient) && age < 2 * m->n ? age + 1 : 0;
    }
    return BFGS_ITERATION_LIMIT;
}

static void start(minimiser *m, const struct objective *objective, int n, double *x)
{
    m->objective = objective;
    m->n = n;
    m->batch.origin = m->x = x;
    m->batch.direction = memset(m->direction, 0, (size_t)n * sizeof(double));
    m->batch.values = m->values;
}

enum bfgs_outcome bfgs_minimise(const struct objective *objective, int n, double *x, double *value)
{
    minimiser m;
    start(&m, objective, n, x);
    for (int j = 0; j < 2 * m.n; j++)
        m.hopeful_steps[j] = 1;
    fill_steps(m.hopeful_steps + 2 * m.n, 1, whole_vectors(&m, 2 * m.n + 1) - 2 * m.n);

    evaluate(&m, batch_zeros, true, 2 * m.n + 1);
    m.differenced = true;
    *value = m.values[2 * m.n];
    if (!isfinite(*value) || !update_gradient(&m))
        return BFGS_NOT_FINITE;
    return descend(&m, value);
}

/* The objective at this step along the direction, and its gradient there by forward differences. */
static double probe(minimiser *m, double step, double *gradient)
{
    double steps[BATCH_MAX_POINTS];
    for (int j = 0; j < BATCH_MAX_POINTS; j++)
        steps[j] = step;
    const struct point_batch batch = {m->x, m->direction, steps, forward + MAX, -1, m->values};
    m->objective->evaluate(m->objective, &batch, m->n + 1);
    for (int i = 0; i < m->n; i++)
        gradient[i] = (m->values[i] - m->values[m->n]) / FORWARD_STEP;
    return m->values[m->n];
}

enum bfgs_outcome bfgs_polish(const struct objective *objective, int n, bfgs_matrix metric,
                              double tolerance, double *x, double *value)
{
    minimiser m;
    start(&m, objective, n, x);
    memcpy(m.metric, metric, sizeof m.metric);
    *value = probe(&m, 0, m.gradient);
    double step = 1;
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        const double slope = choose_direction(&m);
        if (!isfinite(*value + slope))
            return BFGS_NOT_FINITE;
        if (-slope * step < 2 * tolerance)
            return BFGS_CONVERGED;
        double gradient[MAX] = {0}, old_gradient[MAX] = {0};
        const double tried = probe(&m, step, gradient);
        if (!(tried <= *value + slope * step * SUFFICIENT_DECREASE)) {
            step *= STEP_REDUCTION;
            continue;
        }
        for (int i = 0; i < n; i++) {
            x[i] += step * m.direction[i];
            old_gradient[i] = m.gradient[i];
            m.gradient[i] = gradient[i];
        }
        *value = tried;
        update_metric(&m, step, old_gradient);
        step = 1;
    }
    return BFGS_ITERATION_LIMIT;
}
