#include "arima/bfgs.h"

#include "arima/order.h"

#include <math.h>
#include <string.h>

#define STEP_REDUCTION 0.2
#define SUFFICIENT_DECREASE 1e-4
#define TOLERANCE 0x1p-26

enum { MAX_ITERATIONS = 100, MAX = ARIMA_MAX_COEFFICIENTS };

typedef struct {
    const arima_objective *objective;
    int n;
    double x[MAX], gradient[MAX], direction[MAX];
    double metric[MAX][MAX]; /* estimates the inverse Hessian */
    int differences;         /* where the batch holds the differences around x, or -1 */
    arima_batch batch;
} minimiser;

static int whole_vectors(const minimiser *m, int count)
{
    const int lanes = m->objective->kernel->lanes;
    return (count + lanes - 1) & -lanes;
}

/* Evaluates the central differences around x + steps[0] * direction, if wanted, and after them the
 * points at each of `count` steps. */
static void evaluate(minimiser *m, bool differences, const double *steps, int count)
{
    const int first = differences ? 2 * m->n : 0;
    for (int i = 0; i < m->n; i++) {
        double *row = m->batch.x[i];
        const double centre = m->x[i] + steps[0] * m->direction[i];
        for (int j = 0; j < first; j++)
            row[j] = centre;
        if (differences) {
            row[2 * i] = centre + ARIMA_DIFFERENCE_STEP;
            row[2 * i + 1] = centre - ARIMA_DIFFERENCE_STEP;
        }
        for (int j = 0; j < count; j++)
            row[first + j] = m->x[i] + steps[j] * m->direction[i];
    }
    m->objective->kernel->evaluate(m->objective, &m->batch, first + count);
}

static bool update_gradient(minimiser *m)
{
    static const double here[ARIMA_MAX_LANES] = {0};
    if (m->differences < 0)
        evaluate(m, true, here, whole_vectors(m, 2 * m->n) - 2 * m->n);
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
    double steps[ARIMA_MAX_LANES] = {0}, step = 1;
    for (int next = 0, count = 0, first = 0;; next++, step *= STEP_REDUCTION) {
        if (!moves(m, step))
            return 0;
        if (next == count) {
            hopeful = hopeful && step == 1;
            first = hopeful ? 2 * m->n : 0;
            count = whole_vectors(m, first + 1) - first;
            steps[0] = step;
            for (int j = 1; j < count; j++)
                steps[j] = steps[j - 1] * STEP_REDUCTION;
            evaluate(m, hopeful, steps, count);
            next = 0;
        }
        *value = m->batch.f[first + next];
        if (isfinite(*value) && *value <= start + slope * step * SUFFICIENT_DECREASE)
            break;
    }
    m->differences = hopeful && step == 1 ? 0 : -1;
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
    int age = 0; /* updates since the metric was the identity */
    for (int iteration = 1; iteration < MAX_ITERATIONS;) {
        if (age == 0)
            reset_metric(m);
        const double slope = choose_direction(m), before = *value;
        const double tolerance = TOLERANCE * (fabs(before) + TOLERANCE);
        const double step = slope < 0 ? search_line(m, slope, true, value) : 0;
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
    static const double here[ARIMA_MAX_LANES] = {0};
    minimiser m;
    m.objective = objective;
    m.n = arima_coefficient_count(&objective->order);
    m.differences = 0;
    memcpy(m.x, x, sizeof m.x);
    memset(m.direction, 0, sizeof m.direction);
    evaluate(&m, true, here, whole_vectors(&m, 2 * m.n + 1) - 2 * m.n);
    *value = m.batch.f[2 * m.n];
    if (!isfinite(*value) || !update_gradient(&m))
        return ARIMA_NOT_FINITE;
    const arima_outcome outcome = descend(&m, value);
    memcpy(x, m.x, sizeof m.x);
    return outcome;
}
