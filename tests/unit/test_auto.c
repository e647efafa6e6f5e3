/* What the model auto promises. */
#include "models_support.h"

static double normal(unsigned short seed[3])
{
    const double radius = sqrt(-2 * log(1 - erand48(seed)));
    return radius * cos(2 * M_PI * erand48(seed));
}

static double poisson(unsigned short seed[3], double rate)
{
    int count = -1;
    for (double product = 1; product > exp(-rate); count++)
        product *= erand48(seed);
    return count;
}

static void a_falling_series_goes_below_zero_only_if_it_has_been_there(void **state)
{
    (void)state;
    double y[30];
    for (int last = -6; last <= 6; last += 6) {
        for (int t = 0; t < 30; t++)
            y[t] = last + (29 - t) * (5 + 0.1 * sin(t * t));
        const struct model_input input = input_of(y, 30, 1);
        const struct forecast f = run("auto", &input);
        for (int h = 0; h < HORIZON; h++)
            assert_true(last < 0 ? f.mean[h] < last : f.mean[h] >= 0 && f.lo95[h] >= 0);
    }
}

static void the_unit_does_not_matter(void **state)
{
    (void)state;
    static const int shapes[][2] = {{4, 1}, {20, 1}, {40, 4}, {100, 12}, {500, 24}};
    static const double units[] = {1e-9, 0.37, 1000, 1e12};
    unsigned short seed[3] = {1, 2, 3};
    double y[LONGEST], scaled[LONGEST];
    for (int i = 0; i < 20; i++) {
        const int n = shapes[i % 5][0], season = shapes[i % 5][1];
        const double unit = units[i / 5];
        simulate(seed, y, n, season, 0);
        for (int t = 0; t < n; t++) {
            y[t] = i % 3 ? y[t] : poisson(seed, 0.7);
            scaled[t] = unit * y[t];
        }
        const struct model_input plain = input_of(y, n, season),
                                 other = input_of(scaled, n, season);
        const struct forecast f = run("auto", &plain), g = run("auto", &other);
        for (int h = 0; h < HORIZON; h++) {
            assert_near(g.mean[h] / unit, f.mean[h], 1e-5 * f.mean[h]);
            assert_near(g.hi95[h] / unit, f.hi95[h], 1e-5 * f.hi95[h]);
        }
    }
}

static void two_to_five_values_give_a_forecast_near_them(void **state)
{
    (void)state;
    static const double y[] = {103.2, 96.1, 108.7, 99.4, 104.9};
    for (int n = 2; n <= 5; n++) {
        const struct model_input input = input_of(y, n, 12);
        const struct forecast f = run("auto", &input);
        for (int h = 0; h < HORIZON; h++)
            assert_near(f.mean[h], 102, 20);
        assert_true(f.lo95[0] < 96 && f.hi95[0] > 108 && f.hi95[0] < 150);
    }
}

static void a_spike_at_the_end_starts_no_trend(void **state)
{
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    double y[48];
    for (int t = 0; t < 48; t++)
        y[t] = t < 47 ? 100 + normal(seed) : 300;
    const struct model_input input = input_of(y, 48, 1);
    const struct forecast f = run("auto", &input);
    assert_true(f.mean[HORIZON - 1] < 200 && f.lo95[0] < 100 && f.hi95[0] > 300);
}

static void intervals_cover_what_they_say(void **state)
{
    (void)state;
    enum { N = 72, SERIES = 500 };
    unsigned short seed[3] = {7, 8, 9};
    double y[N + HORIZON], inside80 = 0, inside95 = 0;
    for (int i = 0; i < SERIES; i++) {
        double level = 100;
        for (int t = 0; t < N + HORIZON; t++) {
            level += normal(seed);
            y[t] = level + 2 * normal(seed) + 5 * sin(M_PI * t / 2);
        }
        const struct model_input input = input_of(y, N, 4);
        const struct forecast f = run("auto", &input);
        for (int h = 0; h < HORIZON; h++) {
            inside80 += f.lo80[h] <= y[N + h] && y[N + h] <= f.hi80[h];
            inside95 += f.lo95[h] <= y[N + h] && y[N + h] <= f.hi95[h];
        }
    }
    assert_near(100 * inside80 / (SERIES * HORIZON), 80, 5);
    assert_near(100 * inside95 / (SERIES * HORIZON), 95, 3);
}

/* Poisson's quantiles at 10%, 90% and 97.5%. */
static void the_bounds_of_counts_are_whole_quantiles(void **state)
{
    (void)state;
    static const double cases[][4] = {
        {0.05, 0, 0, 1}, {0.35, 0, 1, 2}, {4, 2, 7, 8}, {20, 14, 26, 29}};
    unsigned short seed[3] = {1, 2, 3};
    double y[600];
    for (int i = 0; i < 4; i++) {
        const double rate = cases[i][0], slack = round(sqrt(rate) * 0.7);
        for (int t = 0; t < 600; t++)
            y[t] = poisson(seed, rate);
        const struct model_input input = input_of(y, 600, 7);
        const struct forecast f = run("auto", &input);
        assert_near(f.mean[0], rate, 0.25 * sqrt(rate));
        assert_near(f.lo80[0], cases[i][1], slack);
        assert_near(f.hi80[0], cases[i][2], slack);
        assert_near(f.hi95[0], cases[i][3], slack + 1);
        assert_near(f.hi95[0], round(f.hi95[0]), 1e-9);
        assert_true((strcmp(f.text, "Intermittent") == 0) == (rate < 1));
    }
}

static void bounds_have_the_decimals_of_the_values(void **state)
{
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    double y[40];
    for (int t = 0; t < 40; t++)
        y[t] = round(1000 + 100 * normal(seed)) / 10;
    const struct model_input input = input_of(y, 40, 1);
    const struct forecast f = run("auto", &input);
    for (int h = 0; h < HORIZON; h++)
        assert_true(f.lo80[h] == round(10 * f.lo80[h]) / 10 &&
                    f.hi95[h] == round(10 * f.hi95[h]) / 10);
}

static void steady_measurements_keep_narrow_intervals(void **state)
{
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    double y[100];
    for (int t = 0; t < 100; t++)
        y[t] = round(500 + 0.6 * normal(seed));
    const struct model_input input = input_of(y, 100, 1);
    const struct forecast f = run("auto", &input);
    assert_near(f.hi80[0] - f.lo80[0], 1.5, 0.45);
}

/* Half of the series have a season, and the others must not be given one. */
static void two_years_of_weeks_tell_a_season_from_noise(void **state)
{
    (void)state;
    enum { N = 104, SERIES = 200 };
    unsigned short seed[3] = {1, 2, 3};
    double y[N + HORIZON], squares = 0, inside80 = 0;
    for (int i = 0; i < SERIES; i++) {
        for (int t = 0; t < N + HORIZON; t++)
            y[t] = i % 2 * 3 * sin(i + 2 * M_PI * t / 52) + normal(seed);
        const struct model_input input = input_of(y, N, 52);
        const struct forecast f = run("auto", &input);
        assert_non_null(strstr(f.text, "with season[52]"));
        for (int h = 0; h < HORIZON; h++) {
            squares += (y[N + h] - f.mean[h]) * (y[N + h] - f.mean[h]);
            inside80 += f.lo80[h] <= y[N + h] && y[N + h] <= f.hi80[h];
        }
    }
    assert_true(squares / (SERIES * HORIZON) < 1.4);
    assert_near(100 * inside80 / (SERIES * HORIZON), 80, 6);
}

static void hourly_data_have_a_week(void **state)
{
    (void)state;
    enum { N = 24 * (4 * 7 + 5) + 6 }; /* it ends early on the first day of a weekend */
    unsigned short seed[3] = {1, 2, 3};
    double y[N + HORIZON];
    for (int t = 0; t < N + HORIZON; t++) {
        const double busy = t % 24 >= 8 && t % 24 < 18 && t / 24 % 7 < 5;
        y[t] = 50 + 100 * busy + normal(seed);
    }
    const struct model_input input = input_of(y, N, 24);
    const struct forecast f = run("auto", &input);
    assert_non_null(strstr(f.text, "[24,168]"));
    for (int h = 0; h < HORIZON; h++)
        assert_near(f.mean[h], 50, 3);
}

static void a_jump_after_a_flat_past_does_not_grow_without_end(void **state)
{
    (void)state;
    double y[72];
    for (int t = 0; t < 72; t++)
        y[t] = t < 70 ? 5 : 9;
    struct model_input input = input_of(y, 72, 3);
    input.seasons[input.season_count++] = 6;
    assert_true(run("auto", &input).mean[HORIZON - 1] < 13);
}

static void a_planned_promotion_raises_the_forecast(void **state)
{
    (void)state;
    enum { N = 100 };
    unsigned short seed[3] = {1, 2, 3};
    double y[N], promotion[N + HORIZON];
    for (int t = 0; t < N + HORIZON; t++)
        promotion[t] = t < N ? erand48(seed) < 0.15 : t == N + 3;
    for (int t = 0; t < N; t++)
        y[t] = 100 + 60 * promotion[t] + 3 * normal(seed);
    struct model_input input = input_of(y, N, 12);
    input.regressors = &(struct model_regressor){"promotion", promotion};
    input.regressor_count = 1;
    const struct forecast f = run("auto", &input);
    for (int h = 0; h < HORIZON; h++)
        assert_near(f.mean[h], h == 3 ? 160 : 100, 5);

    struct error error;
    promotion[N + 1] = NAN;
    assert_false(model_run(model_find("auto"), &input, &(struct model_output){0}, &error));
    assert_string_equal(error.text,
                        "the regressor promotion has no value for step 2 of the forecast");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_falling_series_goes_below_zero_only_if_it_has_been_there),
        cmocka_unit_test(the_unit_does_not_matter),
        cmocka_unit_test(two_to_five_values_give_a_forecast_near_them),
        cmocka_unit_test(a_spike_at_the_end_starts_no_trend),
        cmocka_unit_test(intervals_cover_what_they_say),
        cmocka_unit_test(the_bounds_of_counts_are_whole_quantiles),
        cmocka_unit_test(bounds_have_the_decimals_of_the_values),
        cmocka_unit_test(steady_measurements_keep_narrow_intervals),
        cmocka_unit_test(two_years_of_weeks_tell_a_season_from_noise),
        cmocka_unit_test(hourly_data_have_a_week),
        cmocka_unit_test(a_jump_after_a_flat_past_does_not_grow_without_end),
        cmocka_unit_test(a_planned_promotion_raises_the_forecast),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
