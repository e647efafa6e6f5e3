/* The ETS family against live calls of forecast::ets(). */
#include "models_support.h"

#include "models/smoothing/family.h"

#include <stdio.h>

/* Prints R's AICc, the frequency, the length and the values, for parts of R's own series. */
static const char reference[] =
    "Rscript -e 'all <- list(AirPassengers, USAccDeaths, nottem, co2, UKgas, JohnsonJohnson, "
    "austres, Nile, lynx, LakeHuron, WWWusage, BJsales, uspop, airmiles, nhtemp, discoveries, "
    "diff(BJsales), diff(UKgas), sunspot.year, lh)' "
    "-e 'for (x in all) for (part in c(head, tail)) { m <- frequency(x); "
    "y <- part(c(x), 18 + 3 * m) / max(abs(x)); "
    "cat(sprintf(\"%.17g\", c(forecast::ets(ts(y, frequency = m))$aicc, m, length(y), y, use.names "
    "= FALSE)), fill = 1) }'";

static bool read_number(FILE *from, double *number)
{
    char line[64];
    if (!fgets(line, sizeof line, from))
        return false;
    *number = strtod(line, NULL);
    return true;
}

static void the_aicc_is_as_good_as_that_of_ets(void **state)
{
    (void)state;
    FILE *from = popen(reference, "r");
    assert_non_null(from);
    int count = 0, worse = 0, same = 0;
    double theirs, season = 0, length = 0, y[LONGEST];
    for (; read_number(from, &theirs); count++) {
        assert_true(read_number(from, &season) && read_number(from, &length));
        for (int t = 0; t < length; t++)
            assert_true(read_number(from, &y[t]));
        const struct problem problem = {.y = y, .length = (int)length, .seasons = {(int)season}};
        struct ets_family family;
        assert_true(ets_fit_family(&problem, (struct ets_search){.thorough = true}, &family));
        worse += family.fits[family.best].aicc > theirs + 0.01;
        same += fabs(family.fits[family.best].aicc - theirs) < 0.01;
    }
    assert_int_equal(pclose(from), 0);
    assert_int_equal(count, 40);
    assert_in_range(worse, 0, count / 20);
    /* Where R finds the optimum too, the two must mean the same by AICc. */
    assert_in_range(same, count / 4, count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_aicc_is_as_good_as_that_of_ets)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
