#include "outputs_support.h"

#include <math.h>

#include "base/shell.h"
#include "base/text.h"
#include "table/csv.h"
#include "table/decimal.h"

static struct buffer out;

static const char *spelled(double number, enum decimal_reader reader)
{
    out.size = 0;
    decimal_put(&out, number, reader);
    return buffer_text(&out);
}

static uint64_t draw(uint64_t number)
{
    return hash_mix((struct hash){0}, number, 0).low;
}

static void numbers_are_short(void **state)
{
    (void)state;
    static const char *const texts[] = {"0",
                                        "-1",
                                        "100000",
                                        "0.1",
                                        "-2.5",
                                        "0.00001",
                                        "1e-06",
                                        "1.5e-07",
                                        "1e+22",
                                        "1e+100",
                                        "1e-300",
                                        "1234.5",
                                        "9007199254740992",
                                        "0.30000000000000004",
                                        "NaN",
                                        "Inf",
                                        "-Inf",
                                        "0.3333333333333333"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_string_equal(spelled(strtod(texts[i], NULL), DECIMAL_FOR_ALL), texts[i]);
}

static void every_double_reads_back(void **state)
{
    (void)state;
    for (uint64_t i = 0; i < 200000; i++) {
        const uint64_t bits = draw(i);
        double number;
        memcpy(&number, &bits, sizeof number);
        if (i % 2)
            number = ldexp((double)(bits >> 11), (int)(bits % 100) - 90);
        if (!isnan(number))
            assert_true(strtod(spelled(number, DECIMAL_FOR_ALL), NULL) == number);
    }
    for (int exponent = -1074; exponent < 1024; exponent++) {
        const double edges[] = {ldexp(1, exponent), pow(10, exponent % 309)};
        for (int i = 0; i < 6; i++) {
            const double number = nextafter(edges[i % 2], edges[i % 2] * (i % 3));
            assert_true(strtod(spelled(number, DECIMAL_FOR_ALL), NULL) == number);
        }
    }
}

static void a_number_from_a_file_keeps_its_digits(void **state)
{
    (void)state;
    for (uint64_t i = 0; i < 50000; i++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", (int)(i % 12 + 4), 0.001 + (double)draw(i) * 0x1p-56);
        assert_string_equal(spelled(strtod(text, NULL), DECIMAL_FOR_EXACT), text);
    }
}

static void text_is_quoted_guarded_and_valid(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"plain text", "plain text"},
        {"a,b", "\"a,b\""},
        {"\"a\"", "\"\"\"a\"\"\""},
        {" padded", "\" padded\""},
        {"=1+1", "'=1+1"},
        {"=a,b", "\"'=a,b\""},
        {"\tx", "\"'\tx\""},
        {"\rx", "\"'\rx\""},
        {"-", "'-"},
        {"-.", "'-."},
        {"-1e", "'-1e"},
        {"-1e+", "'-1e+"},
        {"-1+1", "'-1+1"},
        {"+1.5e-3", "+1.5e-3"},
        {"-.5", "-.5"},
        {"-Inf", "-Inf"},
        {"caf\xc3\xa9 \xf0\x9f\x8c\xb1", "caf\xc3\xa9 \xf0\x9f\x8c\xb1"},
        {"caf\xe9,", "\"caf<e9>,\""},
        {"\xc0\xaf\xed\xa0\x80\xe2\x82", "<c0><af><ed><a0><80><e2><82>"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        out.size = 0;
        csv_put_text(&out, bytes_of(cases[i][0]), &(struct csv_guard){0});
        assert_string_equal(buffer_text(&out), cases[i][1]);
    }
}

static void a_line_is_cut_between_characters(void **state)
{
    (void)state;
    out.size = 0;
    text_put_line(&out, bytes_of("a\r\n\t\xc2\x9b\xc3\xa9\xc3\xa9\n"), 5);
    assert_string_equal(buffer_text(&out), "a <c2><9b>\xc3\xa9...");
}

static void bash_reads_a_quoted_word_back(void **state)
{
    (void)state;
    static const char *const words[] = {"",    "a b",        "it's",      "$HOME `id` *", "~",
                                        "a=b", "two\nlines", "\\'!\0337", "\xe9t\xc3\xa9"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        out.size = 0;
        buffer_add_text(&out, "printf %s. ");
        shell_put_word(&out, bytes_of(words[i]));
        setenv("SCRIPT", buffer_text(&out), 1);
        char got[64] = {0};
        FILE *pipe = popen("bash -c \"$SCRIPT\"", "r");
        assert_int_equal(fread(got, 1, sizeof got - 1, pipe), strlen(words[i]) + 1);
        assert_int_equal(pclose(pipe), 0);
        assert_memory_equal(got, words[i], strlen(words[i]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_short),
        cmocka_unit_test(every_double_reads_back),
        cmocka_unit_test(a_number_from_a_file_keeps_its_digits),
        cmocka_unit_test(text_is_quoted_guarded_and_valid),
        cmocka_unit_test(a_line_is_cut_between_characters),
        cmocka_unit_test(bash_reads_a_quoted_word_back),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    buffer_free(&out);
    return failed;
}
