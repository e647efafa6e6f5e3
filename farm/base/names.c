#include "base/names.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "base/system_iconv.h"

enum { LONGEST = 256, LONGEST_SPELLING = 8 };

/* Returns the thread's locale so far. */
static locale_t use_utf8(void)
{
    static locale_t utf8; /* made once and kept */
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    return uselocale(utf8);
}

/* Lower case without spaces, as UTF-8 whatever the locale. Empty if too long or not UTF-8. */
static size_t fold(const char *name, wchar_t folded[LONGEST])
{
    const locale_t before = use_utf8();
    const size_t length = mbstowcs(folded, name, LONGEST);
    size_t kept = 0;
    for (size_t i = 0; length < LONGEST && i < length; i++)
        if (!iswspace((wint_t)folded[i]) && folded[i] != L'\u00a0')
            folded[kept++] = (wchar_t)towlower((wint_t)folded[i]);
    uselocale(before);
    return kept;
}

int names_find(const char *const *names, size_t count, const char *wanted)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], wanted) == 0)
            return (int)i;
    wchar_t target[LONGEST];
    wchar_t name[LONGEST];
    const size_t length = fold(wanted, target);
    int found = NAME_ABSENT;
    for (size_t i = 0; length > 0 && i < count; i++)
        if (fold(names[i], name) == length && wmemcmp(name, target, length) == 0)
            found = found == NAME_ABSENT ? (int)i : NAME_AMBIGUOUS;
    return found;
}

/* Folds a name, and then spells in ASCII each letter that can be. */
static void fold_accents(const char *name, wchar_t plain[LONGEST])
{
    wchar_t folded[LONGEST];
    const size_t length = fold(name, folded);
    const locale_t before = use_utf8();
    iconv_t speller = iconv_open("ASCII//TRANSLIT", "WCHAR_T");
    size_t kept = 0;
    for (size_t i = 0; i < length && kept + LONGEST_SPELLING < LONGEST; i++) {
        /* Some capitals have two small forms, as the Greek sigma does. */
        folded[i] = (wchar_t)towlower(towupper((wint_t)folded[i]));
        char ascii[LONGEST_SPELLING] = "?";
        char *from = (char *)&folded[i];
        char *to = ascii;
        size_t left = sizeof *folded;
        size_t room = sizeof ascii;
        if (iconv(speller, &from, &left, &to, &room) == (size_t)-1 || (to > ascii && *ascii == '?'))
            plain[kept++] = folded[i];
        else
            for (const char *letter = ascii; letter < to; letter++)
                plain[kept++] = (unsigned char)*letter;
    }
    plain[kept] = L'\0';
    iconv_close(speller);
    uselocale(before);
}

bool names_contain(const char *name, const char *part)
{
    wchar_t whole[LONGEST];
    wchar_t wanted[LONGEST];
    fold_accents(name, whole);
    fold_accents(part, wanted);
    return strcasestr(name, part) || (*wanted && wcsstr(whole, wanted));
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t distance(const wchar_t *a, size_t a_length, const wchar_t *b, size_t b_length)
{
    size_t rows[3][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *names_nearest(const char *const *names, size_t count, const char *wanted)
{
    wchar_t target[LONGEST];
    wchar_t name[LONGEST];
    const size_t length = fold(wanted, target);
    const char *nearest = NULL;
    size_t shortest = length / 3 + 2;
    for (size_t i = 0; i < count; i++) {
        const size_t name_length = fold(names[i], name);
        const size_t apart = distance(target, length, name, name_length);
        if (apart < shortest && apart < length) {
            shortest = apart;
            nearest = names[i];
        }
    }
    return nearest;
}
