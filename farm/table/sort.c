#include "table/sort.h"

#include <math.h>
#include <stdlib.h>

#include "table/reader/word.h"

static int compare_numbers(double a, double b)
{
    return isnan(a) || isnan(b) ? !isnan(b) - !isnan(a) : (a > b) - (a < b);
}

static int compare_bytes(struct bytes a, struct bytes b)
{
    const int order = memcmp(a.data, b.data, a.size < b.size ? a.size : b.size);
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static struct bytes take_significant_digits(struct bytes *text)
{
    while (word_take(text, "0"))
        continue;
    struct bytes digits = {text->data, 0};
    while (digits.size < text->size && word_is_digit(text->data[digits.size]))
        digits.size++;
    *text = word_after(*text, digits.size);
    return digits;
}

static int compare_naturally(struct bytes a, struct bytes b)
{
    int order = 0;
    while (order == 0 && a.size > 0 && b.size > 0) {
        if (word_is_digit(a.data[0]) && word_is_digit(b.data[0])) {
            const struct bytes x = take_significant_digits(&a);
            const struct bytes y = take_significant_digits(&b);
            order = x.size == y.size ? compare_bytes(x, y) : x.size < y.size ? -1 : 1;
        } else {
            order = a.data[0] - b.data[0];
            a = word_after(a, 1);
            b = word_after(b, 1);
        }
    }
    return order ? order : (a.size > 0) - (b.size > 0);
}

static int compare_keys(struct sort_key a, struct sort_key b)
{
    if (a.rule == SORT_MISSING || b.rule == SORT_MISSING)
        return (a.rule == SORT_MISSING) - (b.rule == SORT_MISSING);
    if (a.rule == SORT_NUMBER)
        return compare_numbers(a.number, b.number);
    return (a.rule == SORT_BYTES ? compare_bytes : compare_naturally)(a.text, b.text);
}

struct sorting {
    const struct sorter *sorter;
    size_t cached; /* 1 if the items hold the first column's numbers */
};

static int compare_rows(const struct sorting *sorting, const struct sort_item *a,
                        const struct sort_item *b)
{
    const struct sorter *sorter = sorting->sorter;
    int order = sorting->cached ? compare_numbers(a->first, b->first) : 0;
    for (size_t i = sorting->cached; order == 0 && i < sorter->columns; i++)
        order = compare_keys(sorter->key(sorter, a->row, i), sorter->key(sorter, b->row, i));
    return order;
}

static int compare_items(const void *left, const void *right, void *sorting)
{
    const struct sort_item *a = left;
    const struct sort_item *b = right;
    const int order = compare_rows(sorting, a, b);
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

/* The position of the first item that does not come after the one before it, or 0. */
static size_t first_not_rising(const struct sorting *sorting, const struct sort_item *items,
                               size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (compare_rows(sorting, &items[i - 1], &items[i]) >= 0)
            return i;
    return 0;
}

size_t sort_items(const struct sorter *sorter, struct sort_item *items, size_t count)
{
    struct sorting sorting = {sorter, 1};
    for (size_t i = 0; sorting.cached && i < count; i++) {
        const struct sort_key key = sorter->key(sorter, items[i].row, 0);
        items[i].first = key.number;
        sorting.cached = key.rule == SORT_NUMBER;
    }
    if (first_not_rising(&sorting, items, count) == 0)
        return 0;
    qsort_r(items, count, sizeof *items, compare_items, &sorting);
    return first_not_rising(&sorting, items, count);
}
