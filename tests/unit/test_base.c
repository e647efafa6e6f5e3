#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/hash.h"
#include "base/names.h"
#include "base/units.h"

static void durations_are_read_or_refused(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double seconds;
    } good[] = {{"90", 90},    {"90s", 90},        {"250ms", 0.25},       {"5m", 300},
                {"5min", 300}, {"1.5h", 5400},     {"1h30m", 5400},       {"2d", 172800},
                {"2H", 7200},  {"4:00:00", 14400}, {"1-12:00:00", 129600}};
    static const char *const bad[] = {"", "m", "-5s", "5 m", "5x", "1e3", "4:00", "1h30", "1.2.3s"};
    double seconds;
    for (size_t i = 0; i < sizeof good / sizeof *good; i++) {
        assert_true(units_parse_duration(good[i].text, &seconds));
        assert_true(seconds == good[i].seconds);
    }
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_false(units_parse_duration(bad[i], &seconds));
}

static void sizes_need_a_unit(void **state)
{
    (void)state;
    uint64_t bytes;
    assert_true(units_parse_size("512M", &bytes) && bytes == 512 << 20);
    assert_true(units_parse_size("1.5gb", &bytes) && bytes == 1536 << 20);
    assert_true(units_parse_size("2KiB", &bytes) && bytes == 2048);
    assert_false(units_parse_size("512", &bytes));
    assert_false(units_parse_size("4Gx", &bytes));
}

static void amounts_are_worded(void **state)
{
    (void)state;
    assert_string_equal(units_count(1234567).text, "1,234,567");
    assert_string_equal(units_count(999).text, "999");
    assert_string_equal(units_duration(185).text, "3 min 5 s");
    assert_string_equal(units_duration(59.7).text, "1 min 0 s");
    assert_string_equal(units_duration(7800).text, "2 h 10 min");
    assert_string_equal(units_size(300 << 20).text, "300 MiB");
}

static void names_match_exactly_or_uniquely(void **state)
{
    (void)state;
    static const char *const names[] = {"Sample Size", "n", "N", "Größe", "ab", "A B"};
    assert_int_equal(names_find(names, 6, "samplesize"), 0);
    assert_int_equal(names_find(names, 6, "N"), 2);
    assert_int_equal(names_find(names, 6, "GRÖßE"), 3);
    assert_int_equal(names_find(names, 6, "AB"), NAME_AMBIGUOUS);
    assert_int_equal(names_find(names, 6, "size"), NAME_ABSENT);
    assert_string_equal(names_nearest(names, 6, "smaple_size"), "Sample Size");
    assert_null(names_nearest(names, 6, "horizon"));
}

static void a_joined_hash_is_that_of_the_whole(void **state)
{
    (void)state;
    static uint8_t data[3000];
    for (size_t i = 0; i < sizeof data; i++)
        data[i] = (uint8_t)(i * i);
    for (size_t size = 0; size < sizeof data; size += 61)
        assert_int_equal(hash_joined((struct bytes){data, size / 3},
                                     (struct bytes){data + size / 3, size - size / 3}),
                         hash_short((struct bytes){data, size}, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(durations_are_read_or_refused),
        cmocka_unit_test(sizes_need_a_unit),
        cmocka_unit_test(amounts_are_worded),
        cmocka_unit_test(names_match_exactly_or_uniquely),
        cmocka_unit_test(a_joined_hash_is_that_of_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
