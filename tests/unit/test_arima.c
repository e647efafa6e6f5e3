/* The public interface on series whose answer is known, and the polynomials' roots. The comparison
 * with R is in the R package's tests. */
#include "arima_support.h"

#include "models/arima/arima.h"
#include "models/arima/polynomial.h"

enum { HORIZON = 6 };

typedef struct {
    char name[ARIMA_NAME_SIZE];
    double mean[HORIZON], error[HORIZON], sigma2;
} outlook;

static outlook forecast(const double *y, size_t n, int period)
{
    char error[ARIMA_ERROR_SIZE];
    outlook o = {0};
    arima_model *model = arima_fit(&(arima_data){.y = y, .length = n, .period = period}, error);
    if (!model) {
        fail_msg("%zu values of period %d: %s", n, period, error);
        return o;
    }
    assert_true(arima_forecast(model, NULL, HORIZON, o.mean, o.error));
    arima_name(&model->order, o.name);
    o.sigma2 = model->sigma2;
    arima_free(model);
    return o;
}

static void assert_refused(const double *y, size_t n, int period, const char *reason)
{
    char error[ARIMA_ERROR_SIZE];
    assert_null(arima_fit(&(arima_data){.y = y, .length = n, .period = period}, error));
    assert_string_equal(error, reason);
}

static void unusable_series_are_refused_with_the_reason(void **state)
{
    (void)state;
    assert_refused(NULL, 0, 1, "there are no values");
    assert_refused((double[]){NAN, NAN}, 2, 1, "every value is missing");
    assert_refused((double[]){1, NAN, -INFINITY}, 3, 1, "value 3 is infinite");
    assert_refused((double[]){1, 2}, 2, 0, "the frequency is 0; it must be at least 1");
    assert_refused((double[]){1e200, 3e200, 2e200}, 3, 1,
                   "no ARIMA model fits: too few values are present, or they are too large or too "
                   "small to square");
}

static void models_are_spelled_as_forecast_spells_them(void **state)
{
    (void)state;
    static const struct {
        arima_order order;
        const char *name;
    } cases[] = {
        {{0, 1, 1, 0, 1, 1, 12, false}, "ARIMA(0,1,1)(0,1,1)[12]"},
        {{1, 1, 0, 0, 0, 0, 12, true}, "ARIMA(1,1,0) with drift"},
        {{1, 0, 0, 0, 1, 0, 4, true}, "ARIMA(1,0,0)(0,1,0)[4] with drift"},
        {{1, 0, 0, 0, 0, 0, 1, true}, "ARIMA(1,0,0) with non-zero mean"},
        {{0, 0, 2, 1, 0, 0, 7, false}, "ARIMA(0,0,2)(1,0,0)[7] with zero mean"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char name[ARIMA_NAME_SIZE];
        arima_name(&cases[i].order, name);
        assert_string_equal(name, cases[i].name);
    }
}

static void a_constant_is_forecast_exactly_whatever_its_gaps(void **state)
{
    (void)state;
    const double y[] = {NAN, 7, 7, NAN, 7, 7, 7, 7, 7, 7, 7, NAN};
    for (size_t n = 2; n <= sizeof y / sizeof *y; n++) {
        const outlook o = forecast(y, n, 4);
        assert_string_equal(o.name, "ARIMA(0,0,0) with non-zero mean");
        assert_true(o.mean[HORIZON - 1] == 7 && o.error[HORIZON - 1] == 0);
    }
}

static void a_line_continues_across_gaps_at_either_end(void **state)
{
    (void)state;
    double y[20];
    for (int t = 0; t < 20; t++)
        y[t] = t < 2 || t == 9 || t > 17 ? NAN : 5 + 0.1 * t;
    const outlook o = forecast(y, 20, 1);
    assert_string_equal(o.name, "ARIMA(0,1,0) with drift");
    for (int h = 0; h < HORIZON; h++)
        assert_near(o.mean[h], 5 + 0.1 * (20 + h), 1e-9);
}

static void an_exact_season_repeats(void **state)
{
    (void)state;
    const double season[] = {3, 9, 4, 1};
    double y[24];
    for (int t = 0; t < 24; t++)
        y[t] = season[t % 4] + 0.5 * t;
    const outlook o = forecast(y, 24, 4);
    assert_string_equal(o.name, "ARIMA(0,0,0)(0,1,0)[4] with drift");
    for (int h = 0; h < HORIZON; h++)
        assert_near(o.mean[h], season[h % 4] + 0.5 * (24 + h), 1e-9);
}

static void trailing_gaps_are_steps_already_forecast(void **state)
{
    (void)state;
    unsigned short seed[3] = {1, 1, 1};
    double y[82] = {0};
    for (int t = 1; t < 80; t++)
        y[t] = y[t - 1] + uniform(seed, 0, 2);
    y[80] = y[81] = NAN;
    const outlook o = forecast(y, 82, 1);
    assert_string_equal(o.name, "ARIMA(0,1,0) with drift");
    for (int h = 0; h < HORIZON; h++) {
        assert_near(o.mean[h], y[79] + (h + 3) * y[79] / 79, 1e-3);
        assert_near(o.error[h], sqrt((h + 3) * o.sigma2), 1e-9);
    }
}

/* Sparse counts, steps, spikes and noise, from one value up, with up to most values missing. */
static void awkward_series_get_finite_forecasts(void **state)
{
    (void)state;
    static const int periods[] = {1, 2, 3, 4, 7, 12, 52, 365};
    unsigned short seed[3] = {2, 2, 2};
    for (int i = 0; i < 1200; i++) {
        double y[200];
        const int period = periods[(int)uniform(seed, 0, 8)];
        const int n = (int)uniform(seed, 1, i % 25 ? 40 : 200);
        simulate(seed, y, n, period, i % 3 ? 0 : uniform(seed, 0, 0.9));
        for (int t = 0; t < n; t++) {
            const double shapes[] = {y[t],      y[t] > 51, t > n / 2,         t == n / 3 ? 1e9 : 1,
                                     t * t * t, t % 2,     round(y[t]) * 1e-7};
            y[t] = isnan(y[t]) ? NAN : shapes[i % 7];
        }
        const outlook o = forecast(y, (size_t)n, period);
        for (int h = 0; h < HORIZON; h++)
            if (!isfinite(o.mean[h]) || !isfinite(o.error[h]))
                fail_msg("series %d, %s: %g +- %g", i, o.name, o.mean[h], o.error[h]);
    }
}

static void roots_are_compared_with_a_radius(void **state)
{
    (void)state;
    const double x[] = {0.3, 0.4}; /* (1 - 0.8 z)(1 + 0.5 z); as MA, both moduli are 1.581 */
    assert_true(arima_roots_outside(ARIMA_AR, x, 2, 1.249));
    assert_false(arima_roots_outside(ARIMA_AR, x, 2, 1.251));
    assert_true(arima_roots_outside(ARIMA_MA, x, 2, 1.58));
    assert_false(arima_roots_outside(ARIMA_MA, x, 2, 1.59));
}

static void only_roots_inside_the_circle_are_reflected(void **state)
{
    (void)state;
    double x[] = {0.5, 4, 2}; /* (1 + 0.5 z)(1 + 4 z^2) */
    arima_reflect_ma(x, 3);
    assert_near(x[0], 0.5, 1e-12);
    assert_near(x[1], 0.25, 1e-12);
    assert_near(x[2], 0.125, 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unusable_series_are_refused_with_the_reason),
        cmocka_unit_test(models_are_spelled_as_forecast_spells_them),
        cmocka_unit_test(a_constant_is_forecast_exactly_whatever_its_gaps),
        cmocka_unit_test(a_line_continues_across_gaps_at_either_end),
        cmocka_unit_test(an_exact_season_repeats),
        cmocka_unit_test(trailing_gaps_are_steps_already_forecast),
        cmocka_unit_test(awkward_series_get_finite_forecasts),
        cmocka_unit_test(roots_are_compared_with_a_radius),
        cmocka_unit_test(only_roots_inside_the_circle_are_reflected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
