/* The objectives against their definitions, and the vector paths against each other. */
#include "arima_support.h"

#include "models/arima/arima.h"
#include "models/arima/kernel.h"
#include "models/arima/order.h"
#include "models/arima/polynomial.h"

#include <string.h>

enum { LENGTH = 61, TERMS = 4000, MODELS = 150, LONGEST = 260 };

/* A random model of an undifferenced series. */
typedef struct {
    double y[LENGTH], point[ARIMA_MAX_COEFFICIENTS];
    arima_series series;
    arima_objective objective;
    double ar[LENGTH], ma[LENGTH], mean; /* the multiplied-out polynomials, each starting with 1 */
} example;

static void multiply(const double *plain, int n, const double *seasonal, int sn, int period,
                     double sign, double *out)
{
    for (int j = 0; j <= sn; j++)
        for (int i = 0; i <= n; i++)
            out[j * period + i] += (i ? sign * plain[i - 1] : 1) * (j ? sign * seasonal[j - 1] : 1);
}

static void example_init(example *e, unsigned short seed[3], arima_criterion criterion, double gaps)
{
    memset(e, 0, sizeof *e);
    simulate(seed, e->y, LENGTH, 1, gaps);
    int observed = 0;
    for (int t = 0; t < LENGTH; t++)
        observed += !isnan(e->y[t]);
    const int period = (int)uniform(seed, 6, 13);
    e->series = (arima_series){
        .y = e->y, .w = e->y, .length = LENGTH, .observed = observed, .period = period, .unit = 2};
    const arima_order o = {
        .p = (int)uniform(seed, 0, 6),
        .q = (int)uniform(seed, 0, 6),
        .sp = (int)uniform(seed, 0, 3),
        .sq = (int)uniform(seed, 0, 3),
        .period = period,
        .constant = erand48(seed) < 0.8,
    };
    e->objective = (arima_objective){{0}, &e->series, o, criterion, arima_scratch_new(&e->series)};
    const int count = o.p + o.q + o.sp + o.sq;
    for (int i = 0; i < count; i++)
        e->point[i] = uniform(seed, -0.4, 0.4);
    e->point[count] = 25;
    e->mean = o.constant ? 50 : 0;

    double c[ARIMA_MAX_COEFFICIENTS];
    memcpy(c, e->point, sizeof c);
    if (criterion == ARIMA_EXACT) {
        arima_ar_from_free(c, o.p);
        arima_ar_from_free(c + o.p + o.q, o.sp);
    }
    multiply(c, o.p, c + o.p + o.q, o.sp, period, -1, e->ar);
    multiply(c + o.p, o.q, c + o.p + o.q + o.sp, o.sq, period, 1, e->ma);
}

static double css_by_definition(const example *e)
{
    const int skip = arima_ar_degree(&e->objective.order);
    double residuals[LENGTH] = {0}, squares = 0;
    for (int t = skip; t < LENGTH; t++) {
        for (int j = 0; j <= t; j++)
            residuals[t] +=
                e->ar[j] * (e->y[t - j] - e->mean) - (j ? e->ma[j] * residuals[t - j] : 0);
        squares += residuals[t] * residuals[t];
    }
    return 0.5 * log(squares / (LENGTH - skip));
}

/* Gaussian elimination on the covariance matrix of the values that are present. */
static double likelihood_by_definition(const example *e)
{
    double psi[TERMS] = {0}, gamma[LENGTH] = {0}, c[LENGTH][LENGTH], v[LENGTH];
    for (int t = 0; t < TERMS; t++) {
        psi[t] = t < LENGTH ? e->ma[t] : 0;
        for (int j = 1; j <= t && j < LENGTH; j++)
            psi[t] -= e->ar[j] * psi[t - j];
        for (int lag = 0; lag <= t && lag < LENGTH; lag++)
            gamma[lag] += psi[t] * psi[t - lag];
    }
    for (int i = 0; i < LENGTH; i++) {
        v[i] = e->y[i] - e->mean;
        for (int j = 0; j < LENGTH; j++)
            c[i][j] = gamma[abs(i - j)];
    }
    double squares = 0, logs = 0;
    for (int k = 0; k < LENGTH; k++) {
        if (isnan(v[k]))
            continue;
        squares += v[k] * v[k] / c[k][k];
        logs += log(c[k][k]);
        for (int i = k + 1; i < LENGTH; i++) {
            v[i] -= c[i][k] / c[k][k] * v[k];
            for (int j = k + 1; j < LENGTH; j++)
                c[i][j] -= c[i][k] / c[k][k] * c[k][j];
        }
    }
    return 0.5 * (log(squares / e->series.observed) + logs / e->series.observed);
}

static void check_objective(arima_criterion criterion, double gaps,
                            double (*definition)(const example *))
{
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < MODELS; i++) {
        example e;
        example_init(&e, seed, criterion, gaps);
        const double expected = definition(&e);
        for (enum vector_path path = 0; path < VECTOR_PATHS; path++) {
            double values[2 * VECTOR_MAX_LANES];
            const struct point_batch batch = {e.point,     batch_zeros, batch_zeros,
                                              batch_zeros, 0,           values};
            e.objective.kernel = arima_kernel(path);
            e.objective.kernel.evaluate(&e.objective.kernel, &batch, 2 * VECTOR_MAX_LANES);
            for (int lane = 0; lane < 2 * VECTOR_MAX_LANES; lane++)
                assert_near(values[lane], expected, 1e-9);
        }
        free(e.objective.scratch);
    }
}

static void css_matches_its_definition(void **state)
{
    (void)state;
    check_objective(ARIMA_CSS, 0, css_by_definition);
}

static void fast_recursions_give_the_gaussian_likelihood(void **state)
{
    (void)state;
    check_objective(ARIMA_EXACT, 0, likelihood_by_definition);
}

static void filter_gives_the_gaussian_likelihood_with_gaps(void **state)
{
    (void)state;
    check_objective(ARIMA_EXACT, 0.15, likelihood_by_definition);
}

static void assert_same_bits(const arima_model *a, const arima_model *b)
{
    const size_t size = (size_t)a->state.arma + (size_t)a->state.lags;
    char names[2][ARIMA_NAME_SIZE];
    arima_name(&a->order, names[0]);
    arima_name(&b->order, names[1]);
    assert_string_equal(names[0], names[1]);
    assert_memory_equal(a->coefficients, b->coefficients, sizeof a->coefficients);
    assert_memory_equal(a->covariance, b->covariance,
                        a->coefficient_count * a->coefficient_count * sizeof(double));
    assert_memory_equal(&a->aicc, &b->aicc, sizeof a->aicc);
    assert_memory_equal(&a->sigma2, &b->sigma2, sizeof a->sigma2);
    assert_memory_equal(a->state.mean, b->state.mean, size * sizeof(double));
}

static void every_kernel_fits_the_same_bits(void **state)
{
    (void)state;
    static const int periods[] = {1, 4, 7, 12, 24};
    if (vector_path_usable(VECTOR_AVX512) == VECTOR_PORTABLE)
        skip();
    unsigned short seed[3] = {4, 5, 6};
    for (int i = 0; i < 60; i++) {
        const int period = periods[i % 5], n = (int)uniform(seed, 3, LONGEST);
        double y[LONGEST];
        char error[ARIMA_ERROR_SIZE];
        simulate(seed, y, n, period, i % 6 ? 0 : 0.05);
        double x[LONGEST];
        simulate(seed, x, n, 1, 0);
        arima_data data = {y, (size_t)n, period, (const double *[]){x}, i % 4 == 0 && n > 9};
        arima_model *first = arima_fit(&data, error);
        assert_non_null(first);
        while (++data.widest_path < VECTOR_PATHS) {
            arima_model *other = arima_fit(&data, error);
            assert_non_null(other);
            assert_same_bits(first, other);
            arima_free(other);
        }
        arima_free(first);
    }
}

static void log_and_tanh_match_libm(void **state)
{
    (void)state;
    unsigned short seed[3] = {7, 8, 9};
    for (int i = 0; i < 20000; i++) {
        const double x = exp(i % 2 ? uniform(seed, -700, 700) : uniform(seed, -1, 1));
        const double z = i % 2 ? uniform(seed, -30, 30) : uniform(seed, -1, 1);
        assert_near(portable_log(x), log(x), 1e-15 * fabs(log(x)));
        assert_near(portable_tanh(z), tanh(z), 1e-15);
    }
    assert_true(isnan(portable_log(0)) && isnan(portable_log(-1)) && isnan(portable_log(INFINITY)));
    assert_true(isnan(portable_log(NAN)) && isnan(portable_tanh(NAN)));
    assert_true(portable_tanh(1e300) == 1 && portable_tanh(-1e300) == -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(css_matches_its_definition),
        cmocka_unit_test(fast_recursions_give_the_gaussian_likelihood),
        cmocka_unit_test(filter_gives_the_gaussian_likelihood_with_gaps),
        cmocka_unit_test(every_kernel_fits_the_same_bits),
        cmocka_unit_test(log_and_tanh_match_libm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
