#include "table/reader/column_stats.h"

#include "table/date.h"
#include "table/reader/excerpt.h"
#include "table/reader/number.h"
#include "table/reader/word.h"

_Static_assert(TRAITS <= 32, "traits are bits of one word");

#define BIT(position) (UINT32_C(1) << (position))

enum {
    NUMBER_READINGS = BIT(READ_POINT) | BIT(READ_COMMA),
    DATE_READINGS = BIT(READ_YEAR_FIRST) | BIT(READ_DAY_FIRST) | BIT(READ_MONTH_FIRST),
};

/* What is found in one cell, as bits. */
struct finding {
    uint32_t fits;
    uint32_t traits;
};

static void try_logical(const struct column *column, struct bytes word, struct finding *finding)
{
    bool truth;
    if (word_logical(word, &truth)) {
        finding->fits |= BIT(READ_LOGICAL);
        finding->traits |=
            BIT(word.size > 1 ? TRAIT_FULL_LOGICAL : (truth ? TRAIT_LETTER_T : TRAIT_LETTER_F));
    } else if (column->forced && (word_is(word, "0") || word_is(word, "1"))) {
        finding->fits |= BIT(READ_LOGICAL);
    }
}

static void add_number(const struct column *column, const struct number *number,
                       enum reading reading, struct finding *finding)
{
    if (number->unusual & NUMBER_UNIT) {
        finding->traits |= BIT(TRAIT_UNIT);
        if (!column->forced)
            return;
    }
    finding->fits |= BIT(reading);
    if (number->unusual & NUMBER_CODE)
        finding->traits |= BIT(TRAIT_CODE);
    if (number->unusual & NUMBER_GROUPED)
        finding->traits |=
            BIT(reading == READ_POINT ? TRAIT_GROUPED_IF_POINT : TRAIT_GROUPED_IF_COMMA);
}

static void try_number(const struct column *column, struct bytes word, struct finding *finding)
{
    struct number point;
    struct number comma;
    const bool by_point = number_read(word, '.', &point);
    if (by_point)
        add_number(column, &point, READ_POINT, finding);
    if (by_point && !point.marked) {
        add_number(column, &point, READ_COMMA, finding);
    } else if (number_read(word, ',', &comma)) {
        add_number(column, &comma, READ_COMMA, finding);
        if (by_point)
            finding->traits |=
                BIT(point.unusual & NUMBER_GROUPED ? TRAIT_DOUBTFUL_COMMA : TRAIT_DOUBTFUL_POINT);
    }
}

static bool is_midnight(double seconds)
{
    const int64_t days = (int64_t)seconds / DATE_DAY_SECONDS;
    return (double)(days * DATE_DAY_SECONDS) == seconds;
}

static bool differ(const struct datetime *datetime, enum datetime_order a, enum datetime_order b)
{
    return (datetime->fits >> a & datetime->fits >> b & 1) &&
           datetime->seconds[a] != datetime->seconds[b];
}

static void try_date(struct bytes word, struct finding *finding)
{
    struct datetime datetime;
    if (!datetime_read(word, &datetime))
        return;
    finding->fits |= datetime.fits << READ_YEAR_FIRST;
    uint32_t doubts = 0;
    if (differ(&datetime, DATETIME_DAY_FIRST, DATETIME_MONTH_FIRST))
        doubts |= BIT(TRAIT_DOUBTFUL_DAY);
    if (differ(&datetime, DATETIME_YEAR_FIRST, DATETIME_DAY_FIRST) ||
        differ(&datetime, DATETIME_YEAR_FIRST, DATETIME_MONTH_FIRST))
        doubts |= BIT(TRAIT_DOUBTFUL_YEAR);
    finding->traits |= doubts | (doubts && !datetime.dotted ? BIT(TRAIT_UNDOTTED_DOUBT) : 0);
    const double seconds = datetime.seconds[__builtin_ctz(datetime.fits)];
    if (!is_midnight(seconds))
        finding->traits |= BIT(TRAIT_TIMED);
    if (datetime.short_year) {
        const int64_t doubtful = date_to_days((struct date){2030, 1, 1}) * DATE_DAY_SECONDS;
        finding->traits |=
            BIT(TRAIT_SHORT_YEAR) | (seconds >= (double)doubtful ? BIT(TRAIT_DOUBTFUL_CENTURY) : 0);
    }
}

static void try_format(const struct column *column, struct bytes word, struct finding *finding)
{
    double seconds;
    if (column_read_format(column->settings, word, &seconds)) {
        finding->fits |= BIT(READ_FORMAT);
        finding->traits |= is_midnight(seconds) ? 0 : BIT(TRAIT_TIMED_BY_FORMAT);
    }
}

static bool is_placeholder(struct bytes word)
{
    static const char *const words[] = {"n/a", "na", "n.a.", "null", "none", "missing", "\\n",
                                        "-",   "--", ".",    "..",   "?",    "\u2013",  "\u2014"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (word_is(word, words[i]))
            return true;
    return word.data[0] == '#';
}

/* Text that starts with a digit, has a year or a second number in it, or names a month or day. */
static bool looks_sequential(struct bytes word)
{
    struct bytes rest = word;
    if (word_is_digit(word.data[0]) || datetime_is_name(word_take_letters(&rest)))
        return true;
    for (size_t numbers = 0; rest.size > 0;) {
        int value;
        const size_t digits = word_take_digits(&rest, 9, &value);
        if (digits == 0)
            rest = word_after(rest, 1);
        else if (++numbers == 2 || (digits == 4 && value >= 1700 && value < 2200))
            return true;
    }
    return false;
}

static void count_for_order(struct column_stats *stats, struct bytes word, struct finding *finding)
{
    if (finding->fits || (finding->traits & BIT(TRAIT_UNIT)) || looks_sequential(word)) {
        stats->sequential++;
        finding->traits |= BIT(TRAIT_SEQUENTIAL);
    }
    size_t size = 0;
    while (size < word.size && (word_is_digit(word.data[size]) || word.data[size] == ':'))
        size++;
    stats->digits_only += size == word.size;
}

static bool is_initials(struct bytes word)
{
    return word.size == 2 && word.data[0] >= 'A' && word.data[0] <= 'Z' && word.data[1] >= 'A' &&
           word.data[1] <= 'Z';
}

static uint32_t count_filled(struct column_stats *stats, const struct column *column,
                             struct bytes word)
{
    struct finding finding = {0, is_initials(word) ? 0 : BIT(TRAIT_NOT_INITIALS)};
    try_logical(column, word, &finding);
    try_number(column, word, &finding);
    /* 10.2024 is a number and a month, but only matters as a month while all cells are dates. */
    if (!finding.fits || stats->dates == stats->filled)
        try_date(word, &finding);
    if (column->settings->date_format)
        try_format(column, word, &finding);
    if (column->orders)
        count_for_order(stats, word, &finding);
    stats->filled++;
    for (uint32_t fits = finding.fits; fits; fits &= fits - 1)
        stats->fitting[__builtin_ctz(fits)]++;
    stats->numbers += (finding.fits & NUMBER_READINGS) != 0;
    stats->dates += (finding.fits & DATE_READINGS) != 0;
    stats->units += (finding.traits & BIT(TRAIT_UNIT)) != 0;
    stats->placeholders += !finding.fits && is_placeholder(word);
    return finding.traits | (~finding.fits & (BIT(READINGS) - 1)) << TRAIT_MISFIT;
}

static void keep_example(struct column_stats *stats, uint32_t traits, struct bytes word,
                         struct cell_place place)
{
    const struct excerpt excerpt = excerpt_of(word);
    for (unsigned trait = 0; trait < TRAITS; trait++)
        if (traits >> trait & 1)
            stats->examples[trait] = (struct example){place, (uint32_t)stats->texts.size};
    buffer_add(&stats->texts, excerpt.text, strlen(excerpt.text) + 1);
    stats->traits |= traits;
}

void column_stats_add(struct column_stats *stats, const struct column *column, struct csv_cell cell,
                      struct cell_place place)
{
    const struct bytes word = word_trim(cell.text);
    stats->has_bare_cell |= !cell.quoted && word.size > 0;
    uint32_t traits = 0;
    if (column->label)
        traits = word.size == 0 ? BIT(TRAIT_MISSING) : 0;
    else if (word.size == 0 || settings_name_missing(column->settings, word))
        traits = BIT(TRAIT_MISSING);
    else if (word_is_na(word))
        traits = BIT(TRAIT_MISSING) | (cell.quoted ? 0 : BIT(TRAIT_BARE_NA));
    else
        traits = count_filled(stats, column, word);
    if (traits & ~stats->traits)
        keep_example(stats, traits & ~stats->traits, word, place);
}

const char *column_stats_example(const struct column_stats *stats, enum trait trait)
{
    return stats->texts.failed ? "" : (const char *)stats->texts.data + stats->examples[trait].at;
}

void column_stats_free(struct column_stats *stats)
{
    buffer_free(&stats->texts);
}
