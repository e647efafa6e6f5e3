/* The tokenizer against libcsv. test_table_files.c has its lines, messages and limits. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "config.h"

#ifdef HAVE_LIBCSV
#include "rows_reference.h"

static void every_short_text_is_read_alike(void **state)
{
    (void)state;
    static const char alphabet[] = "a,\" \r\n";
    enum { LETTERS = sizeof alphabet - 1, TEXTS = 9331 /* of up to five letters */ };
    for (size_t number = 0; number < TEXTS; number++) {
        char text[8] = "";
        for (size_t rest = number, i = 0; rest > 0; rest = (rest - 1) / LETTERS)
            text[i++] = alphabet[(rest - 1) % LETTERS];
        if (!agrees_with_libcsv(bytes_of(text), ','))
            fail_msg("text number %zu: %s", number, text);
    }
}

/* The file is read in pieces of 64 KiB, so every kind of cell comes to lie across an edge. */
static void long_files_are_read_alike(void **state)
{
    (void)state;
    static const char *const cells[] = {
        "",       "12.5",         " padded ",      "5\" disk",   "\"\"",      "\"a,b;c\td\"",
        " \"q\"", "\"\"\"\"\"\"", "\"a\r\nb\nc\"", "\"x\"\"y\"", "\"late\" ",
    };
    static const char *const breaks[] = {"\n", "\r\n", "\r", "\n\n"};
    unsigned seed = 1;
    for (int file = 0; file < 60; file++) {
        const char separator = ",;\t"[file % 3];
        struct buffer text = {0};
        while (text.size < 300000) {
            buffer_add_text(&text, cells[rand_r(&seed) % (sizeof cells / sizeof *cells)]);
            if (rand_r(&seed) % (file < 6 ? 20000 : 4))
                buffer_add_byte(&text, (uint8_t)separator);
            else
                buffer_add_text(&text, breaks[rand_r(&seed) % 4]);
        }
        struct reading reading = {0};
        assert_true(read_by_rows(buffer_bytes(&text), separator, &reading));
        assert_true(agrees_with_libcsv(buffer_bytes(&text), separator));
        buffer_free(&reading.text);
        buffer_free(&text);
    }
}
#else
static void libcsv_is_installed(void **state)
{
    (void)state;
    skip();
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifdef HAVE_LIBCSV
        cmocka_unit_test(every_short_text_is_read_alike),
        cmocka_unit_test(long_files_are_read_alike),
#else
        cmocka_unit_test(libcsv_is_installed),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
