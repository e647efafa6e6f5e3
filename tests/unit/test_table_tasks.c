#include "table_support.h"

#include <stdlib.h>

#include "table/identity.h"

#define SORTED(column, ...) OPTIONS(.whole = true, .order = column, __VA_ARGS__)

static void groups(void **state)
{
    (void)state;
    reads("s,v\nNA,1\n007,2\n7,3\nNA,4\n", OPTIONS(.by = "s"),
          "s,v|'NA',[('NA' 'NA') (1 4)]|'007',['007' 2]|'7',['7' 3]", NULL);
    reads("a,b\nx/y,z\nx,y/z\n", OPTIONS(.by = "b, a"),
          "a,b|'z','x/y',['x/y' 'z']|'y/z','x',['x' 'y/z']", NULL);
    reads("s,v\nA,1\n,2\n", OPTIONS(.by = "s"), "s,v|'A',['A' 1]|'',['' 2]", "line 3");
    reads("s\nA\nA\u00a0\n", OPTIONS(.by = "s"), "s|'A',[('A' 'A')]", NULL);
    reads("v\n2\n1\n", OPTIONS(.whole = true), "v|[(2 1)]", NULL);
}

static void order(void **state)
{
    (void)state;
    reads("s,t\nB,10\nA,2\nB,9\nA,-1\n", OPTIONS(.by = "s", .order = "t"),
          "s,t|'B',[('B' 'B') (9 10)]|'A',[('A' 'A') (-1 2)]", NULL);
    reads("d\nApr 2024\nDec 2023\nFeb 2024\n", SORTED("d"),
          "d|[(2023-12-01 2024-02-01 2024-04-01)]", NULL);
    reads("y,m\n2024,10\n2024,09\n2023,12\n", SORTED("y,m"),
          "y,m|[(2023 2024 2024) ('12' '09' '10')]", "value of any digits");
    reads("t,v\nNA,1\n2,2\n1,3\n", SORTED("t"), "t,v|[(1 2 NA) (3 2 1)]", "line 2");
}

static void ties(void **state)
{
    (void)state;
    const struct outcome outcome = read_text("s,t,v\nA,2,1\nA,1,2\nA,2,3\nA,1,4\nB,1,5\nB,1,6\n",
                                             OPTIONS(.by = "s", .order = "t"));
    assert_string_equal(outcome.tasks, "s,t,v|'A',[('A' 'A' 'A' 'A') (1 1 2 2) (2 4 1 3)]|"
                                       "'B',[('B' 'B') (1 1) (5 6)]");
    assert_mentions(outcome.notes, "rows of A tie in --order at t \"1\"");
    assert_string_equal(strchr(outcome.notes, '\n'), "\n");
}

static void text_is_never_sorted_silently(void **state)
{
    (void)state;
    reads("t\nweek 10\nweek 9\n", SORTED("t"), "t|[('week 9' 'week 10')]", "is text");
    reads("t\n10:00\n9:30\n", SORTED("t"), "t|[('9:30' '10:00')]", "is text");
    reads("t\n9\n10\n", SORTED("t", TYPES("t=text")), "t|[('10' '9')]", NULL);
    refuses("t\nJan\nFeb\n", SORTED("t"), "line 2: \"Jan\"", "--types 't=text'");
    refuses("t\njanv. 2024\nfévr. 2024\n", SORTED("t"), "line 2", "--date-format");
    refuses("t\n1 Jan\n1 Feb\n", SORTED("t"), "line 2", "--order");
    refuses("t\n5%\n10%\n", SORTED("t"), "line 2", "t=double");
    refuses("t\n1\n2\nx\n", SORTED("t"), "line 4: \"x\"", "not a number");
}

static void keys(void **state)
{
    (void)state;
    reads("id,v\n007,1\n7,2\nNA,3\n", OPTIONS(.key = "id"), "id,v|'007',1|'7',2|'NA',3", NULL);
    refuses("a,b\nx,1\nx,2\n\nx,1\n", OPTIONS(.key = "a,b"), "line 5: duplicate --key \"x/1\"",
            "line 2");
}

static void column_names(void **state)
{
    (void)state;
    static const char text[] = "Série Name,\"a, b\",x,X\nA,B,1,2\n";
    reads(text, OPTIONS(.key = "SÉRIEname,a, b,X"), "Série Name,a, b,x,X|'A','B',1,'2'", NULL);
    refuses(text, OPTIONS(.by = "serie_name"), "--by", "did you mean \"Série Name\"");
    refuses(text, OPTIONS(.by = "quantity"), "no column \"quantity\"", "\"x\", \"X\"");
    refuses(text, OPTIONS(.by = " x"), "more than one", "exactly");
    refuses(text, OPTIONS(.by = "x,x"), "--by", "twice");
}

static void assert_same(struct hash a, struct hash b)
{
    assert_true(hash_equal(a, b));
}

static void identity_outlives_spelling_and_other_rows(void **state)
{
    (void)state;
    static const char *const files[] = {
        "n,on,day,note\n0.5,TRUE,2024-01-31,\n",
        "N;On;Day;Note\n0,50;true;31.01.2024;NA\n",
        "a,b,c,d\n5e-1,T,1/31/24 0:00,\"\"\n",
        "a,b,c,d\n0.5,TRUE,2024-01-31,\nx,x,x,x\ny,y,y,y\n",
        "a;b;c;d\n0,5;TRUE;2024-01-31;\nx;x;2024-01-31 10:00;1\n",
    };
    struct identity identity = {0};
    struct hash from_r;
    identity_add_number(&identity, 0.5);
    identity_add_logical(&identity, true);
    identity_add_date(&identity, 19753);
    identity_add_number(&identity, value_na());
    assert_true(identity_end_row(&identity, &from_r));
    identity_free(&identity);
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        assert_same(read_text(files[i], PLAIN).identities[0], from_r);
    assert_same(read_text("a;b\n1.234,5;1,234\n", PLAIN).identities[0],
                read_text("a;b\n1.234,5;1,234\nx;x\ny;y\n", PLAIN).identities[0]);
}

static void identities_differ(void **state)
{
    (void)state;
    const struct outcome rows = read_text("a,b\n7,1\n007,1\n1,7\n7,1\n7,\n,7\n7,NaN\n7,1\n", PLAIN);
    assert_int_equal(rows.count, 8);
    for (size_t i = 0; i < rows.count; i++)
        for (size_t j = 0; j < i; j++)
            assert_false(hash_equal(rows.identities[i], rows.identities[j]));
    const struct outcome fewer = read_text("a,b\n1,7\n7,1\n7,1\n", PLAIN);
    assert_same(fewer.identities[0], rows.identities[2]);
    assert_same(fewer.identities[1], rows.identities[0]);
    assert_same(fewer.identities[2], rows.identities[3]);
}

static void labels_alone_identify(void **state)
{
    (void)state;
    struct identity identity = {0};
    struct hash from_r;
    identity_add_label(&identity, bytes_of("007"));
    assert_true(identity_end_labels(&identity, &from_r));
    identity_free(&identity);
    assert_same(read_text("s,v\n7,1\n007,2\n", OPTIONS(.by = "s")).identities[1], from_r);
    assert_same(read_text("v,id\n5,007\n", OPTIONS(.key = "id")).identities[0], from_r);
}

static struct hash identity_of(double number)
{
    struct identity identity = {0};
    struct hash hash;
    identity_add_number(&identity, number);
    assert_true(identity_end_row(&identity, &hash));
    identity_free(&identity);
    return hash;
}

static void numbers_count_to_15_digits(void **state)
{
    (void)state;
    unsigned short seed[3] = {4, 5, 6};
    for (int i = 0; i < 100000; i++) {
        const double number = (erand48(seed) - 0.5) * pow(10, (double)(nrand48(seed) % 30 - 15));
        char text[32];
        snprintf(text, sizeof text, "%.15g", number);
        assert_same(identity_of(number), identity_of(strtod(text, NULL)));
        assert_false(hash_equal(identity_of(number), identity_of(number * (1 + 3e-14))));
    }
    assert_same(identity_of(0.1 + 0.2), identity_of(0.3));
    assert_same(identity_of(-0.0), identity_of(0));
    assert_false(hash_equal(identity_of(9007199254740991), identity_of(9007199254740990)));
}

/* Saved runs resume, and seeds give the same draws, only while this holds. */
static void identities_are_stable(void **state)
{
    (void)state;
    char text[HASH_TEXT_SIZE];
    const struct outcome rows = read_text("a,b,c\n1.5,x,TRUE\n1.5,x,TRUE\n", PLAIN);
    assert_string_equal(hash_text(rows.identities[0], text) + 24, "3832ecbe");
    assert_string_equal(hash_text(rows.identities[1], text) + 24, "b2b4c341");
    const struct outcome group = read_text("s\nN0001\n", OPTIONS(.by = "s"));
    assert_string_equal(hash_text(group.identities[0], text) + 24, "48b220f8");
}

static void index_keeps_entries_as_it_grows(void **state)
{
    (void)state;
    struct hash_map index = {0};
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t i = 1; i <= 50000; i++) {
            uint32_t *number = hash_map_at(&index, hash_mix((struct hash){0}, i, 0));
            assert_int_equal(*number, round * i);
            *number = i;
        }
    }
    hash_map_free(&index);
}

static bool stops_when_asked_again(void)
{
    static int asked;
    return asked++ > 0;
}

static void a_stop_is_heeded_between_groups(void **state)
{
    (void)state;
    const struct outcome outcome =
        read_text("s\nA\nB\n", OPTIONS(.by = "s", .must_stop = stops_when_asked_again));
    assert_int_equal(outcome.count, 1);
    assert_mentions(outcome.error.text, "stopped while reading");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups),
        cmocka_unit_test(order),
        cmocka_unit_test(ties),
        cmocka_unit_test(text_is_never_sorted_silently),
        cmocka_unit_test(keys),
        cmocka_unit_test(a_stop_is_heeded_between_groups),
        cmocka_unit_test(column_names),
        cmocka_unit_test(identity_outlives_spelling_and_other_rows),
        cmocka_unit_test(identities_differ),
        cmocka_unit_test(labels_alone_identify),
        cmocka_unit_test(numbers_count_to_15_digits),
        cmocka_unit_test(identities_are_stable),
        cmocka_unit_test(index_keeps_entries_as_it_grows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
