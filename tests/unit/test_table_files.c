#include "table_support.h"

#include <zlib.h>

#include "table/reader/rows.h"

static const char CLEAN[] = "name,x|'a',1.5|'b',2";

static void line_ends_and_marks(void **state)
{
    (void)state;
    reads("name,x\na,1.5\nb,2\n", PLAIN, CLEAN, NULL);
    reads("name,x\na,1.5\nb,2", PLAIN, CLEAN, NULL);
    reads("name,x\r\na,1.5\r\nb,2\r\n", PLAIN, CLEAN, NULL);
    reads("name,x\ra,1.5\rb,2\r", PLAIN, CLEAN, NULL);
    reads("name,x\r\r\na,1.5\r\r\nb,2\r\r\n", PLAIN, CLEAN, NULL);
    reads("\xef\xbb\xbf\"name\",x\na,1.5\nb,2\n", PLAIN, CLEAN, NULL);
    reads("\" name \" , x\n a , \" 1.5\"\nb,2\xc2\xa0\n", PLAIN, CLEAN, NULL);
}

static void separators(void **state)
{
    (void)state;
    reads("name;x\na;1,5\nb;2\n", PLAIN, CLEAN, NULL);
    reads("name;x\na;1.5\nb;2\n", PLAIN, CLEAN, NULL);
    reads("name\tx\na\t1.5\nb\t2\n", PLAIN, CLEAN, NULL);
    reads("name|x\na|1.5\nb|2\n", PLAIN, CLEAN, NULL);
    reads("name x\na 1.5\nb 2\n", OPTIONS(.separator = "space"), CLEAN, NULL);
    reads("a\tb\tc\n\t\t1\n", PLAIN, "a,b,c|NA,NA,1", NULL);
    reads("name;price, net\na;1,5\nb;2,5\n", PLAIN, "name,price, net|'a',1.5|'b',2.5", NULL);
    reads("a,b\nx;y;z,1\n", PLAIN, "a,b|'x;y;z',1", NULL);
    reads("x\n1,5\n2\n", PLAIN, "x|1.5|2", "--sep");
    reads("x\na;b\nc\n", PLAIN, "x|'a;b'|'c'", NULL);
    refuses("a,b;c\nx,y;z\n", PLAIN, "two separators", "--sep , or --sep ';'");
    reads("a,b;c\nx,y;z\n", OPTIONS(.separator = ";"), "a,b,c|'x,y','z'", NULL);
    refuses("a\n1\n", OPTIONS(.separator = "ab"), "--sep ab", "one character");
}

static void titles(void **state)
{
    (void)state;
    reads("Sales\nname,x\na,1.5\nb,2\n", PLAIN, CLEAN, "line 2");
    reads("Sales,\n,\nname,x\na,1.5\nb,2\n", PLAIN, CLEAN, "line 3");
    reads("Sales, 2024\nname,x\na,1.5\nb,2\n", PLAIN, CLEAN, "line 2");
    reads("Sales, north, by day\n\nname,x\na,1.5\nb,2\n", PLAIN, CLEAN, "line 3");
    reads("Sales, north\nname;x\na;1,5\nb;2,0\n", PLAIN, CLEAN, "line 2");
    reads("# one, two, three\n# four\nname,x\na,1.5\nb,2\n", PLAIN, CLEAN, "line 3");
    reads("sep=;\nname;x\na;1,5\nb;2\n", PLAIN, CLEAN, "line 2");
    reads("Sales\nSaved,2024-01-31\na,b,c\n1,2,3\n", PLAIN, "a,b,c|1,2,3", "line 3");
    reads("Sales\nland,2023,2024\nx,1,2\n", PLAIN, "land,2023,2024|'x',1,2", "line 2");
    reads("Sales\n\nx\n1\n2\n", PLAIN, "x|1|2", "line 3");
    reads("Files\na;b\nx;y\n", PLAIN, "a,b|'x','y'", "line 2");
    reads("Files\na,b,c\nx,y,z\n", PLAIN, "a,b,c|'x','y','z'", "line 2");
    reads("\"Big\" sale\nname,x\na,1.5\nb,2\n", OPTIONS(.skip = "1"), CLEAN, NULL);
    refuses("a\n1\n", OPTIONS(.skip = "2"), "nothing below", "--skip 2");
    refuses("a\n1\n", OPTIONS(.skip = "-1"), "--skip -1", "number of lines");
}

static void headers_are_not_taken_for_titles(void **state)
{
    (void)state;
    reads("pattern\na|b\nc|d\n", PLAIN, "pattern|'a|b'|'c|d'", NULL);
    reads("#,name\n1,a\n", PLAIN, "#,name|1,'a'", NULL);
    reads("a,b\n\nx,y\nu,v\n", PLAIN, "a,b|'x','y'|'u','v'", NULL);
    reads("a,b\nx,NA\ny,1\n", PLAIN, "a,b|'x',NA|'y',1", NULL);
    refuses("a,b\n1,2,3\n4,5,6\n", PLAIN, "line 2 has 3 cells", "--skip");
    refuses("a,b\nx,y,z\nu,v,w\n", PLAIN, "line 2 has 3 cells", "--skip");
    refuses("name\nSmith, John\nDoe, Jane\n", PLAIN, "line 2 has 2 cells", "--sep");
    refuses("1,2\n3,4\n", PLAIN, "line 1 holds values", "--skip 0");
    reads("1,2\n3,4\n", OPTIONS(.skip = "0"), "1,2|3,4", NULL);
    reads("a,1\nb,2\n", PLAIN, "a,1|'b',2", "looks like data");
}

static void empty_rows_and_columns(void **state)
{
    (void)state;
    reads("\n\nname,x\n\na,1.5\n,\n  \nb,2\n,,,\n\n", PLAIN, CLEAN, NULL);
    reads("name,x,,\na,1.5,,\nb,2,,\n", PLAIN, CLEAN, NULL);
    reads("name,x,\na,1.5\nb,2\n", PLAIN, CLEAN, NULL);
    reads("name,x\na,1.5,\nb,2,\n", PLAIN, CLEAN, NULL);
    reads(",name,,x\n,a,,1.5\n,b,,2\n", PLAIN, CLEAN, NULL);
    refuses("a,b,,\n1,2,,\n1,5,2,\n", PLAIN, "line 3: \"2\" is in column 3", "no name");
    refuses("a,b,a\n1,2,3\n", PLAIN, "columns 1 and 3", "\"a\"");
    refuses("", PLAIN, "is empty", "");
    refuses("a,b\n", PLAIN, "no rows", "");
}

static void totals(void **state)
{
    (void)state;
    reads("a,b\nx,1\nTotal,1\n", PLAIN, "a,b|'x',1|'Total',1", "line 3 looks like a row of totals");
    reads("a,b\nTotal,1\nTotal,2\n", PLAIN, "a,b|'Total',1|'Total',2", NULL);
}

static void row_names(void **state)
{
    (void)state;
    static const char cars[] = "\"\",\"mpg\"\n\"Fiat\",32\n\"Volvo\",21\n";
    reads("\"\",\"name\",\"x\"\n\"1\",\"a\",1.5\n\"2\",\"b\",2\n", PLAIN, CLEAN, NULL);
    reads("\"\";\"name\";\"x\"\n\"1\";\"a\";1,5\n\"2\";\"b\";2\n", PLAIN, CLEAN, NULL);
    reads("\"name\"\t\"x\"\n\"1\"\t\"a\"\t1.5\n\"2\"\t\"b\"\t2\n", PLAIN, CLEAN, NULL);
    reads(",name,x\n0,a,1.5\n1,b,2\n", PLAIN, CLEAN, NULL);
    reads(cars, PLAIN, "mpg|32|21", "--key row.names");
    reads(cars, OPTIONS(.key = "row.names"), "row.names,mpg|'Fiat',32|'Volvo',21", NULL);
}

static void quotes(void **state)
{
    (void)state;
    reads("a,b\n\"x,\"\"y\"\"\",5\" disk\n", PLAIN, "a,b|'x,\"y\"','5\" disk'", NULL);
    reads("a,b\r\n\"x\r\ny\",1\r\n", PLAIN, "a,b|'x\ny',1", NULL);
    reads("a,b\r\"x\ry\",1\r", PLAIN, "a,b|'x\ny',1", NULL);
    reads("a,b\n\"\rx\",1\n", PLAIN, "a,b|'\rx',1", NULL);
    refuses("a,b\n1,2\n3,\"x\n4,5\n", PLAIN, "line 3", "never closed");
    refuses("a,b\n1,\"x\n2,\"y\"\n", PLAIN, "line 2", "not closed");
    refuses("a,b\n1,\"x\"y\n", PLAIN, "line 2", "closing quote");
}

static void ragged_rows(void **state)
{
    (void)state;
    refuses("a,b\n1,2\n3\n4,5\n", PLAIN, "line 3 has 1 cell,", "has 2");
    refuses("a,b\r\n\"x\r\ny\",2\r\n\r\n3,4,5\r\n", PLAIN, "line 5 has 3 cells", "has 2");
    refuses("a;b\n1,5;2\n2,5;3;4\n", PLAIN, "line 3 has 3 cells", "has 2");
    refuses("a,b,note\n1,2,\n1,5,2,\n3,4,\n", PLAIN, "line 3 has 4 cells", "quotes");
}

static void encodings(void **state)
{
    (void)state;
    static const char wide[] = "\xff\xfen\0\n\0\xe9\0\n\0";
    const struct bytes utf16 = {(const uint8_t *)wide, sizeof wide - 1};
    reads("Größe,名前\n1,Åsa\n", PLAIN, "Größe,名前|1,'Åsa'", NULL);
    refuses("n\nx\nJos\xe9\n", PLAIN, "line 3", "--encoding");
    refuses("n\nJos\xc3", PLAIN, "line 2", "--encoding");
    reads("n\nJos\xe9\n", OPTIONS(.encoding = "latin1"), "n|'José'", NULL);
    assert_mentions(read_bytes(utf16, PLAIN).error.text, "--encoding");
    assert_mentions(read_bytes(utf16, OPTIONS(.encoding = "latin1")).error.text, "not text");
    assert_string_equal(read_bytes(utf16, OPTIONS(.encoding = "UTF-16")).tasks, "n|'é'");
    refuses("n\n1\n", OPTIONS(.encoding = "klingon"), "klingon", "iconv -l");
    refuses("PK\3\4\x14", PLAIN, "xlsx", "save the sheet as CSV");
}

static struct buffer repeat(const char *head, const char *body, size_t times, const char *tail)
{
    struct buffer text = {0};
    buffer_add_text(&text, head);
    for (size_t i = 0; i < times; i++)
        buffer_add_text(&text, body);
    buffer_add_text(&text, tail);
    return text;
}

/* A row of 11 bytes meets the ends of the reader's pieces at each of its positions. */
static void rows_across_pieces(void **state)
{
    (void)state;
    struct buffer text = repeat("a,b\r\n", "\"€\r\n\",1\r\n", 70000, "");
    assert_int_equal(read_bytes(buffer_bytes(&text), PLAIN).count, 70000);
    assert_int_equal(read_bytes(buffer_bytes(&text), OPTIONS(.by = "a")).count, 1);
    buffer_add_text(&text, "1,2,3\r\n");
    refuses(buffer_text(&text), PLAIN, "line 140002 ", "3 cells");
    buffer_free(&text);
}

static struct outcome read_pipe(struct bytes content)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_true(file_write_all(ends[1], content));
    close(ends[1]);
    return read_descriptor(ends[0], PLAIN);
}

static void gzip_and_pipes(void **state)
{
    (void)state;
    struct buffer text = repeat("name;x\n", "a;1,5\nb;2\n", 20000, "");
    const int fd = memfd_create("gzip", 0);
    gzFile file = gzdopen(dup(fd), "wb");
    gzwrite(file, text.data, (unsigned)text.size);
    gzclose(file);
    struct bytes packed = {text.data, (size_t)file_read_at(fd, text.data, text.size, 0)};
    const struct outcome stored = read_descriptor(fd, PLAIN);
    assert_int_equal(stored.count, 40000);
    assert_memory_equal(stored.tasks, CLEAN, strlen(CLEAN));
    assert_int_equal(read_pipe(packed).count, 40000);
    assert_string_equal(read_pipe(bytes_of("name,x\na,1.5\nb,2\n")).tasks, CLEAN);
    packed.size -= 4;
    assert_mentions(read_bytes(packed, PLAIN).error.text, "cut short");
    assert_mentions(read_pipe(packed).error.text, "cut short");
    buffer_free(&text);
}

static void file_that_changes(void **state)
{
    (void)state;
    struct buffer text = repeat("x\n", "1\n", 100000, "");
    const int fd = memfd_create("table", 0);
    assert_true(file_write_all(fd, buffer_bytes(&text)));
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fd);
    struct error error;
    struct table *table = table_open(&OPTIONS(.path = path), &error);
    assert_non_null(table);
    assert_true(file_write_all(fd, bytes_of("2\n")));
    struct table_task task;
    int status = 1;
    while (status > 0)
        status = table_next(table, &task, &error);
    assert_int_equal(status, -1);
    assert_mentions(error.text, "changed");
    table_close(table);
    close(fd);
    buffer_free(&text);
}

static void refuses_buffer(struct buffer text, const char *cause, const char *limit)
{
    refuses(buffer_text(&text), OPTIONS(.separator = ","), cause, limit);
    buffer_free(&text);
}

static void limits(void **state)
{
    (void)state;
    struct buffer cell = repeat("", "abcdefgh", ROWS_LARGEST_CELL / 8, "\n");
    struct buffer largest = repeat("a\n", buffer_text(&cell), 1, "");
    assert_int_equal(read_bytes(buffer_bytes(&largest), PLAIN).count, 1);
    refuses_buffer(repeat("a\nx", buffer_text(&cell), 1, ""), "line 2: a cell", "8 MiB");
    refuses_buffer(repeat("a\n\"", buffer_text(&cell), 2, ""), "line 2: a cell", "never closed");
    cell.data[cell.size - 1] = ',';
    refuses_buffer(repeat("a\n", buffer_text(&cell), 5, ""), "line 2: the row", "32 MiB");
    refuses_buffer(repeat("a", ",", ROWS_MOST_COLUMNS, "\n"), "line 1", "65536 columns");
    refuses_buffer(repeat("", "n", 10001, "\n1\n"), "name of column 1", "10000 bytes");
    buffer_free(&cell);
    buffer_free(&largest);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_ends_and_marks),
        cmocka_unit_test(separators),
        cmocka_unit_test(titles),
        cmocka_unit_test(headers_are_not_taken_for_titles),
        cmocka_unit_test(empty_rows_and_columns),
        cmocka_unit_test(totals),
        cmocka_unit_test(row_names),
        cmocka_unit_test(quotes),
        cmocka_unit_test(ragged_rows),
        cmocka_unit_test(encodings),
        cmocka_unit_test(rows_across_pieces),
        cmocka_unit_test(gzip_and_pipes),
        cmocka_unit_test(file_that_changes),
        cmocka_unit_test(limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
