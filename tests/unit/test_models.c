/* What every model promises, and what the simpler ones forecast. */
#include "models_support.h"

#include "models/arima/candidate.h"

static const struct shape {
    int length, seasons[2];
} shapes[] = {{1, {1}},  {2, {12}},  {3, {1}},    {5, {4}},    {9, {12}},       {25, {1}},
              {41, {4}}, {60, {12}}, {130, {52}}, {200, {24}}, {400, {24, 168}}};

enum { SHAPES = sizeof shapes / sizeof *shapes };

static struct model_input simulated(const struct shape *shape, double gaps, double *y)
{
    unsigned short seed[3] = {(unsigned short)shape->length, 2, 3};
    simulate(seed, y, shape->length, shape->seasons[0], gaps);
    struct model_input input = input_of(y, shape->length, shape->seasons[0]);
    input.seasons[1] = shape->seasons[1];
    input.season_count += shape->seasons[1] > 0;
    return input;
}

static void every_vector_path_gives_the_same_bits(void **state)
{
    (void)state;
    double y[LONGEST];
    for (size_t m = 0; model_at(m); m++)
        for (int i = 0; i < 2 * SHAPES; i++) {
            struct model_input input = simulated(&shapes[i / 2], i % 2 * 0.03, y);
            const struct forecast widest = run(model_at(m)->name, &input);
            for (input.widest_path++; input.widest_path < VECTOR_PATHS; input.widest_path++) {
                const struct forecast other = run(model_at(m)->name, &input);
                assert_memory_equal(&other, &widest, sizeof other);
            }
        }
}

static void gaps_leave_forecasts_finite_and_bounds_in_order(void **state)
{
    (void)state;
    double y[LONGEST];
    for (size_t m = 0; model_at(m); m++)
        for (int i = 5; i < SHAPES; i++) {
            const struct model_input input = simulated(&shapes[i], 0.15, y);
            y[0] = y[input.length - 1] = NAN;
            const struct forecast f = run(model_at(m)->name, &input);
            for (int h = 0; h < HORIZON; h++) {
                assert_true(f.lo95[h] < f.lo80[h] || f.lo95[h] == 0);
                assert_true(f.lo80[h] < f.mean[h] && f.mean[h] < f.hi80[h]);
                assert_true(f.hi80[h] < f.hi95[h] && isfinite(f.hi95[h]));
            }
        }
}

static void a_season_goes_on_in_step_after_gaps(void **state)
{
    (void)state;
    static const double season[] = {40, 55, 70, 45, 30, 60};
    static const char *const names[] = {"auto", "smoothing", "theta", "mstl", "snaive"};
    double y[62];
    for (int t = 0; t < 62; t++)
        y[t] = t == 0 || t == 20 || t >= 60 ? NAN : season[t % 6] + 0.1 * sin(t * t);
    const struct model_input input = input_of(y, 62, 6);
    for (size_t m = 0; m < sizeof names / sizeof *names; m++) {
        const struct forecast f = run(names[m], &input);
        for (int h = 0; h < HORIZON; h++)
            assert_near(f.mean[h], season[(62 + h) % 6], 0.5);
    }
}

static void a_constant_stays(void **state)
{
    (void)state;
    static const char *const names[] = {"auto", "smoothing", "theta", "mstl", "snaive", "naive"};
    double y[40];
    for (int level = -7; level <= 7; level += 7)
        for (size_t m = 0; m < sizeof names / sizeof *names; m++) {
            for (int t = 0; t < 40; t++)
                y[t] = level;
            const struct model_input input = input_of(y, 40, 4);
            assert_near(run(names[m], &input).mean[HORIZON - 1], level, 1e-6);
        }
}

static void steady_demand_is_not_doubted(void **state)
{
    (void)state;
    const double y[] = {5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5};
    const struct model_input input = input_of(y, 12, 1);
    assert_near(run("intermittent", &input).mean[0], 5, 1e-6);
}

static void a_few_values_that_differ_leave_room_in_the_interval(void **state)
{
    (void)state;
    static const char *const names[] = {"auto", "smoothing", "theta", "mstl", "snaive", "naive"};
    const double y[] = {10, 14, 13, 17};
    for (size_t m = 0; m < sizeof names / sizeof *names; m++)
        for (int length = 2; length <= 4; length++) {
            const struct model_input input = input_of(y, length, 1);
            const struct forecast f = run(names[m], &input);
            if (!(f.hi95[0] - f.lo95[0] > 4))
                fail_msg("%s on %d values: %g to %g", names[m], length, f.lo95[0], f.hi95[0]);
        }
}

static void theta_goes_on_with_a_line_and_naive_does_not(void **state)
{
    (void)state;
    double y[40];
    for (int t = 0; t < 40; t++)
        y[t] = 10 + 2 * t;
    const struct model_input input = input_of(y, 40, 1);
    assert_near(run("theta", &input).mean[3], 96, 0.5);
    const struct forecast naive = run("naive", &input);
    assert_near(naive.mean[3], 88, 0);
    assert_near(naive.hi95[3], 88 + 1.959964 * 2 * sqrt(4), 1e-5);
}

static void the_minimum_holds_for_forecasts_and_bounds(void **state)
{
    (void)state;
    double y[30];
    for (int t = 0; t < 30; t++)
        y[t] = 100 - 3 * t + sin(t * t);
    struct model_input input = input_of(y, 30, 1);
    assert_true(run("smoothing", &input).mean[HORIZON - 1] < 0);
    input.limited = true;
    input.minimum = 5;
    const struct forecast f = run("smoothing", &input);
    assert_true(f.mean[0] > 5 && f.mean[HORIZON - 1] == 5 && f.lo95[HORIZON - 1] == 5);
}

/* A fit with gaps starts from that of a filled copy. It must still find the model. */
static void arima_forecasts_a_long_series_alike_with_a_few_gaps(void **state)
{
    (void)state;
    static double y[24 * 365];
    unsigned short seed[3] = {4, 5, 6};
    double noise = 0;
    for (int t = 0; t < 24 * 365; t++) {
        noise = 0.8 * noise + uniform(seed, -1, 1);
        y[t] = 50 + 10 * sin(2 * M_PI * t / 24) + noise;
    }
    const struct model_input input = input_of(y, 24 * 365, 24);
    const struct forecast whole = run("arima", &input);
    for (int t = 0; t < 24 * 358; t++)
        y[t] = erand48(seed) < 0.01 ? NAN : y[t];
    const struct forecast f = run("arima", &input);
    for (int h = 0; h < HORIZON; h++) {
        assert_near(f.mean[h], whole.mean[h], (whole.hi80[h] - whole.mean[h]) / 2);
        assert_near((f.hi95[h] - f.lo95[h]) / (whole.hi95[h] - whole.lo95[h]), 1, 0.15);
    }
}

/* The season drifts ever faster, which moves the seasonal MA root away from the unit circle. */
static void arima_skips_only_fits_that_it_would_reject(void **state)
{
    (void)state;
    enum { N = 24 * 200 };
    static const double drifts[] = {0, 0.1, 0.2, 0.3, 0.6};
    static double y[N];
    unsigned short seed[3] = {4, 5, 6};
    for (int i = 0; i < 5; i++) {
        double season[24] = {0};
        for (int t = 0; t < N; t++) {
            season[t % 24] += drifts[i] * uniform(seed, -1, 1);
            y[t] = 10 * sin(2 * M_PI * t / 24) + season[t % 24] + uniform(seed, -1, 1);
        }
        arima_series series;
        arima_matrix covariance;
        char error[ARIMA_ERROR_SIZE];
        assert_true(
            arima_series_init(&series, &(arima_data){.y = y, .length = N, .period = 24}, error));
        arima_candidate fit = {
            .objective = {
                .kernel = arima_kernel(0),
                .series = &series,
                .order = {.p = 1, .d = series.d, .sd = series.sd, .sq = 1, .period = 24},
                .criterion = ARIMA_EXACT,
                .scratch = arima_scratch_new(&series),
            }};
        const bool skipped = arima_candidate_is_hopeless(&fit);
        arima_candidate_fit(&fit);
        const bool accepted = arima_candidate_accept(&fit, covariance);
        assert_true(i == 0 ? skipped : i < 4 || accepted);
        assert_false(skipped && accepted);
        free(fit.objective.scratch);
        arima_series_release(&series);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_vector_path_gives_the_same_bits),
        cmocka_unit_test(gaps_leave_forecasts_finite_and_bounds_in_order),
        cmocka_unit_test(a_season_goes_on_in_step_after_gaps),
        cmocka_unit_test(a_constant_stays),
        cmocka_unit_test(steady_demand_is_not_doubted),
        cmocka_unit_test(a_few_values_that_differ_leave_room_in_the_interval),
        cmocka_unit_test(theta_goes_on_with_a_line_and_naive_does_not),
        cmocka_unit_test(the_minimum_holds_for_forecasts_and_bounds),
        cmocka_unit_test(arima_forecasts_a_long_series_alike_with_a_few_gaps),
        cmocka_unit_test(arima_skips_only_fits_that_it_would_reject),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
