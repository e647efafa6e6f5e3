#include "table_support.h"

#include <stdlib.h>

#include "table/reader/number.h"

#define NINE "x\n1\n2\n3\n4\n5\n6\n7\n8\n9\n"

static void numbers(void **state)
{
    (void)state;
    reads("x\n1e5\n1E-02\n+.5\n-3.\n−2\nInf\n-Inf\nNaN\nNA\n9007199254740992\n", PLAIN,
          "x|100000|0.01|0.5|-3|-2|inf|-inf|NaN|NA|9007199254740992", NULL);
    reads("x\n3-4\n1e\n0x10\n1.2.3\nNan\n", PLAIN, "x|'3-4'|'1e'|'0x10'|'1.2.3'|'Nan'", NULL);
    reads("x\n7\n007\n", PLAIN, "x|'7'|'007'", "line 3: \"007\" in column x");
    reads("x\n9007199254740993\n", PLAIN, "x|'9007199254740993'", "column x");
    reads("x\n12e999\n1e-999\n", PLAIN, "x|'12e999'|'1e-999'", "column x");
    reads("x\n7\n007\n", OPTIONS(TYPES("X=double")), "x|7|7", NULL);
    reads("x,y\n1e5,1\n", OPTIONS(TYPES("x=text,y=logical")), "x,y|'1e5',TRUE", NULL);
}

static void numbers_round_as_strtod_does(void **state)
{
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < 100000; i++) {
        char text[400];
        const double wanted = (erand48(seed) - 0.5) * pow(10, (double)(nrand48(seed) % 60 - 30));
        snprintf(text, sizeof text, i % 2 ? "%.*g" : "%.*f", (int)(nrand48(seed) % 22), wanted);
        struct number number;
        assert_true(number_read(bytes_of(text), '.', &number));
        assert_true(number.value == strtod(text, NULL));
    }
}

static void marks_of_thousands(void **state)
{
    (void)state;
    reads("x,y\n\"1,234.5\",a\n\"12,34,567\",b\n", PLAIN, "x,y|1234.5,'a'|1234567,'b'",
          "thousands");
    reads("x;y\n1.234,5;a\n1.234;b\n1 234;c\n", PLAIN, "x,y|1234.5,'a'|1234,'b'|1234,'c'",
          "thousands");
    reads("x;y\n1'234.5;a\n", PLAIN, "x,y|1234.5,'a'", "thousands");
    reads("x,y\n1.234,a\n", PLAIN, "x,y|1.234,'a'", NULL);
    reads("x\ty\n1.234\ta\n", PLAIN, "x,y|1.234,'a'", NULL);
    reads("x;y\n1,234;a\n", PLAIN, "x,y|1.234,'a'", "--decimal");
    reads("x;y\n1,234;0,5\n", PLAIN, "x,y|1.234,0.5", NULL);
    reads("x;y\n1.234;0,5\n", PLAIN, "x,y|1234,0.5", "thousands");
    reads("x;y\n1.234;0.5\n", PLAIN, "x,y|1.234,0.5", NULL);
    reads("x,y\n\"1,234\",0.5\n", PLAIN, "x,y|1234,0.5", "thousands");
    refuses("x;y\n5;a\n1.234;a\n", PLAIN, "line 3: \"1.234\"", "--decimal");
    refuses("x,y\n\"1,234\",a\n", PLAIN, "line 2: \"1,234\"", "--decimal");
    refuses("x;y\n1.234;a\n1,234;a\n", PLAIN, "column x", "--decimal");
    reads("x;y\n1.234;a\n", OPTIONS(.decimal = "."), "x,y|1.234,'a'", NULL);
    reads("x;y\n1.234;a\n", OPTIONS(.decimal = ","), "x,y|1234,'a'", NULL);
}

static void commas_among_commas(void **state)
{
    (void)state;
    reads("x,y\n\"1,5\",a\n", PLAIN, "x,y|1.5,'a'", "decimal comma");
    reads("lags,y\n\"1,2\",0.5\n", PLAIN, "lags,y|'1,2',0.5", "lags=double");
    refuses("x;y\n1,5;a\n", OPTIONS(.decimal = "."), "line 2: \"1,5\"", "not a number");
}

static void units(void **state)
{
    (void)state;
    reads("x\n5%\n12.5%\n", PLAIN, "x|'5%'|'12.5%'", "--types 'x=double'");
    reads("x\n3%\n12.5 %\n-$3\n(4)\n5 €\n", OPTIONS(TYPES("x=double")), "x|0.03|0.125|-3|-4|5",
          NULL);
    refuses(NINE "5%\n", PLAIN, "line 11: \"5%\"", "not a number");
}

static void strays(void **state)
{
    (void)state;
    refuses(NINE "\"12,5x\"\n", PLAIN, "line 11: \"12,5x\" in column x is not a number", "--types");
    refuses(NINE "#N/A\n", PLAIN, "line 11", "--na '#N/A'");
    refuses(NINE "0.5\n0.6\n\"1,5\"\n", PLAIN, "line 13: \"1,5\"", "not a number");
    refuses("x;y\n1,5;a\n2,5;a\n3.5;a\n", PLAIN, "line 4: \"3.5\"", "not a number");
    reads("x\n1\n2\nthree\n", PLAIN, "x|'1'|'2'|'three'", "line 4: \"three\"");
    reads("x\n1\n#N/A\nNULL\n", PLAIN, "x|'1'|'#N/A'|'NULL'", "warning");
    reads("x\n1\ntwo\nthree\n", PLAIN, "x|'1'|'two'|'three'", NULL);
    reads("x\n1\n#N/A\nNA\n", OPTIONS(NA("#N/A")), "x|1|NA|NA", NULL);
    refuses("x\na\n", OPTIONS(TYPES("x=double")), "line 2: \"a\"", "not a number");
    refuses("x\n1\n", OPTIONS(TYPES("x=float")), "float", "double");
    refuses("x\n1\n", OPTIONS(TYPES("x")), "--types x", "COLUMN=TYPE");
    refuses("x\n1\n", OPTIONS(.key = "x", TYPES("x=double")), "--key", "always text");
}

static void logicals(void **state)
{
    (void)state;
    reads("x,y\nTRUE,T\nfalse,F\nNA,\n", PLAIN, "x,y|TRUE,TRUE|FALSE,FALSE|NA,NA", NULL);
    reads("sex\nF\nF\n", PLAIN, "sex|'F'|'F'", "sex=logical");
    reads("sex\nF\nF\nM\n", PLAIN, "sex|'F'|'F'|'M'", NULL);
    reads("x\nF\n", OPTIONS(TYPES("x=logical")), "x|FALSE", NULL);
    reads("x\nTRUE\nFALSE\nTURE\n", PLAIN, "x|'TRUE'|'FALSE'|'TURE'", "line 4: \"TURE\"");
}

static void missing_text(void **state)
{
    (void)state;
    reads("a,b\n\"NA\",1\nNA,2\n\"\",3\n,4\nx,\"NA\"\n", PLAIN, "a,b|'NA',1|NA,2|'',3|NA,4|'x',NA",
          NULL);
    reads("\"land\"\n\"NA\"\n\"DE\"\n", PLAIN, "land|'NA'|'DE'", NULL);
    reads("\"a\",\"b\"\n\"NA\",\"1\"\n\"x\",\"2\"\n", PLAIN, "a,b|NA,1|'x',2", NULL);
    reads("land\nNA\nDE\n", PLAIN, "land|NA|'DE'", "--na ''");
    reads("land\nNA\nDE\n", OPTIONS(NA("")), "land|'NA'|'DE'", NULL);
}

static void set_values(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"12", "12"},
        {"1.234", "1.234"},
        {"007", "'007'"},
        {"TRUE", "TRUE"},
        {"F", "'F'"},
        {"NA", "NA"},
        {"", "NA"},
        {"1,2", "'1,2'"},
        {"1,234", "'1,234'"},
        {"2024-01-31", "2024-01-31"},
        {"1/31/2024", "2024-01-31"},
        {"1/2/2024", "'1/2/2024'"},
        {"q()", "'q()'"},
        {"2024-01-31 09:30", "2024-01-31T09:30:00"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct buffer value = {0};
        struct buffer text = {0};
        table_put_cell(&value, cases[i][0]);
        struct cursor cursor = cursor_on(buffer_bytes(&value));
        spell(&cursor, &text);
        assert_string_equal(buffer_text(&text), cases[i][1]);
        buffer_free(&value);
        buffer_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers),
        cmocka_unit_test(numbers_round_as_strtod_does),
        cmocka_unit_test(marks_of_thousands),
        cmocka_unit_test(commas_among_commas),
        cmocka_unit_test(units),
        cmocka_unit_test(strays),
        cmocka_unit_test(logicals),
        cmocka_unit_test(missing_text),
        cmocka_unit_test(set_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
