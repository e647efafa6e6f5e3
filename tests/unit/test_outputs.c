#include "outputs_support.h"

#include "report/causes.h"
#include "table/columns.h"

/* A named vector of 1, 2 and so on. */
static void put_named(struct buffer *value, const char *const *names, size_t count)
{
    value_begin(value, VALUE_DOUBLE, count, true);
    for (size_t i = 0; i < count; i++)
        put_double(value, (double)i + 1);
    value_end_named(value, names, count);
}

static void columns_follow_the_input_and_not_the_journal(void **state)
{
    (void)state;
    struct fixture f;
    fixture_open(&f, "{}", 3, NULL);
    put_named(&f.value, (const char *[]){"c", "a"}, 2);
    fixture_return(&f, 2);
    value_begin(&f.value, VALUE_DOUBLE, 1, false);
    put_double(&f.value, 0.5);
    fixture_return(&f, 1);
    put_named(&f.value, (const char *[]){"a", "b"}, 2);
    fixture_return(&f, 0);
    assert_says(fixture_export(&f), "3 tasks: 3 ok, 0 failed (2 s)\n");
    assert_says(fixture_export(&f), "results.csv (3 rows)\n");
    assert_string_equal(fixture_file(&f, FILE_RESULTS),
                        "i,a,b,value,c\n1,1,2,,\n2,,,0.5,\n3,2,,,1\n");
    fixture_close(&f);
}

static void a_late_column_rewrites_what_was_spilled(void **state)
{
    (void)state;
    enum { ROWS = 50000 };
    struct fixture f;
    struct buffer expected = {0};
    fixture_open(&f, "{}", ROWS, NULL);
    buffer_add_text(&expected, "i,a,b\n");
    for (int task = 0; task < ROWS; task++) {
        put_named(&f.value, (const char *[]){"a", "b"}, task == ROWS - 1 ? 2 : 1);
        fixture_return(&f, task);
        buffer_printf(&expected, "%d,1,%s\n", task + 1, task == ROWS - 1 ? "2" : "");
    }
    assert_says(fixture_export(&f), "(50,000 rows)");
    assert_true(strcmp(fixture_file(&f, FILE_RESULTS), buffer_text(&expected)) == 0);
    buffer_free(&expected);
    fixture_close(&f);
}

static void taken_names_get_a_suffix(void **state)
{
    (void)state;
    struct fixture f;
    fixture_open(&f, "{\"reps\": 2}", 1, NULL);
    put_named(&f.value, (const char *[]){"i", "rep", "a", "a", "a", ""}, 6);
    fixture_return(&f, 0);
    put_named(&f.value, (const char *[]){"a", "i.result", "i", "a"}, 4);
    fixture_return(&f, 1);
    fixture_export(&f);
    assert_string_equal(fixture_file(&f, FILE_RESULTS),
                        "i,rep,i.result,rep.result,a,a.result,a.result2,V6,i.result.result\n"
                        "1,1,1,2,3,4,5,6,\n"
                        "1,2,3,,1,4,,,2\n");
    fixture_close(&f);
}

static void ever_new_names_do_not_widen_the_table_for_ever(void **state)
{
    (void)state;
    enum { WIDTH = COLUMNS_MOST_SPARE + 1 };
    static char texts[WIDTH][8];
    static const char *names[WIDTH];
    for (int i = 0; i < WIDTH; i++) {
        snprintf(texts[i], sizeof *texts, "x%d", i);
        names[i] = texts[i];
    }
    struct fixture f;
    fixture_open(&f, "{}", 3, NULL);
    put_named(&f.value, names, WIDTH);
    fixture_return(&f, 0);
    put_named(&f.value, (const char *[]){"new"}, 1);
    fixture_return(&f, 1);
    put_named(&f.value, names, 1);
    fixture_return(&f, 2);
    assert_says(fixture_export(&f), "1 task got no row");
    assert_says(fixture_export(&f), "(2 rows)");
    assert_says(fixture_file(&f, FILE_RESULTS), ",x10000\n");
    fixture_close(&f);
}

static void the_partial_file_and_the_whole_one_replace_each_other(void **state)
{
    (void)state;
    struct fixture f;
    fixture_open(&f, "{\"reps\": 2}", 2, (const char *[]){"a", "b c"});
    value_put_logical(&f.value, 1);
    fixture_record(&f, 0, TASK_OK, "careful");
    fixture_record(&f, 3, TASK_ERROR, "bad,\n\"x\"");
    const char *summary = fixture_export(&f);
    assert_says(summary, "4 tasks: 1 ok, 1 failed, 2 pending");
    assert_says(summary, "  error in task b c, rep 2: bad, \"x\"\n");
    assert_says(summary, " 'b c' --rep 2\n");
    assert_says(summary, "1 task finished with warnings, in task a, rep 1: careful\n");
    assert_says(summary, "same command");
    assert_string_equal(fixture_file(&f, FILE_RESULTS), "absent");
    assert_string_equal(fixture_file(&f, FILE_PARTIAL), "name,rep,value\na,1,TRUE\n");
    assert_string_equal(fixture_file(&f, FILE_STATUS),
                        "task,rep,status,attempts,seconds,rank,host,warnings,message\n"
                        "a,1,ok,1,0.0015,1,node1,1,careful\n"
                        "a,2,pending,0,,,,0,\n"
                        "b c,1,pending,0,,,,0,\n"
                        "b c,2,error,1,0.0015,1,node1,0,\"bad,\n\"\"x\"\"\"\n");

    value_put_null(&f.value);
    fixture_return(&f, 1);
    value_put_raw(&f.value, bytes_of("blob"));
    fixture_return(&f, 2);
    assert_says(fixture_export(&f), "1 task returned a value that is no table (task b c, rep 1)");
    assert_string_equal(fixture_file(&f, FILE_PARTIAL), "absent");
    assert_string_equal(fixture_file(&f, FILE_RESULTS), "name,rep,value\na,1,TRUE\n");
    fixture_close(&f);
}

static void export_formulas(struct fixture *f, const char *members)
{
    fixture_open(f, members, 2, (const char *[]){"=A1", "-x\033[2J"});
    put_named(&f->value, (const char *[]){"@sum"}, 1);
    fixture_return(f, 0);
    fixture_record(f, 1, TASK_CRASH, "+\033]0;title\a");
    fixture_export(f);
}

static void formulas_and_escapes_are_harmless(void **state)
{
    (void)state;
    struct fixture f;
    export_formulas(&f, "{}");
    assert_string_equal(fixture_file(&f, FILE_RESULTS), "name,'@sum\n'=A1,1\n");
    assert_says(fixture_file(&f, FILE_STATUS), "\n'-x\033[2J,1,crash,1,0.0015,1,node1,0,'+");
    const char *summary = buffer_text(&f.summary);
    assert_says(summary, "5 cells that a spreadsheet would run");
    assert_says(summary, "crash in task -x<1b>[2J: +<1b>]0;title<07>\n");
    assert_says(summary, "rankfarm replay -- ");
    assert_says(summary, " $'-x\\033[2J'\n");
    fixture_close(&f);

    export_formulas(&f, "{\"exact_text\": true}");
    assert_string_equal(fixture_file(&f, FILE_RESULTS), "name,@sum\n=A1,1\n");
    assert_null(strstr(buffer_text(&f.summary), "spreadsheet"));
    fixture_close(&f);
}

static void a_common_failure_is_found_among_many_rare_ones(void **state)
{
    (void)state;
    enum { ROWS = 20 * CAUSES_MOST };
    struct fixture f;
    fixture_open(&f, "{}", ROWS, NULL);
    for (int task = 0; task < ROWS; task++) {
        char rare[32];
        snprintf(rare, sizeof rare, "rare %c%c%c%c", 'a' + task % 16, 'a' + task / 16 % 16,
                 'a' + task / 256 % 16, 'a' + task / 4096);
        const bool common = task == 5 || (task >= ROWS / 2 && task % 64 == 0);
        fixture_record(&f, task, TASK_ERROR, common ? "common" : rare);
    }
    const char *summary = fixture_export(&f);
    assert_says(summary, "(2 s)\n  error in 161 tasks, such as task 6: common\n");
    assert_says(summary, "  and 20,317 tasks with other messages\n");
    assert_string_equal(fixture_file(&f, FILE_RESULTS), "i\n");
    fixture_close(&f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_follow_the_input_and_not_the_journal),
        cmocka_unit_test(a_late_column_rewrites_what_was_spilled),
        cmocka_unit_test(taken_names_get_a_suffix),
        cmocka_unit_test(ever_new_names_do_not_widen_the_table_for_ever),
        cmocka_unit_test(the_partial_file_and_the_whole_one_replace_each_other),
        cmocka_unit_test(formulas_and_escapes_are_harmless),
        cmocka_unit_test(a_common_failure_is_found_among_many_rare_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
