#ifndef READER_COLUMN_STATS_H
#define READER_COLUMN_STATS_H

/* What one pass learns about a column's cells: all that is needed to type it and to say why. */

#include "table/reader/column.h"

/* Things that a cell can be. The stats keeps the first cell that is each. */
enum trait {
    TRAIT_MISFIT, /* plus a reading: does not fit it */
    TRAIT_MISSING = TRAIT_MISFIT + READINGS,
    TRAIT_BARE_NA,
    TRAIT_NOT_INITIALS, /* is not two capitals, as a country's code is */
    TRAIT_LETTER_T,
    TRAIT_LETTER_F,
    TRAIT_FULL_LOGICAL,
    TRAIT_CODE, /* as NUMBER_CODE */
    TRAIT_UNIT, /* as NUMBER_UNIT */
    TRAIT_GROUPED_IF_POINT,
    TRAIT_GROUPED_IF_COMMA,
    TRAIT_DOUBTFUL_POINT, /* 1.234 */
    TRAIT_DOUBTFUL_COMMA, /* 1,234 */
    TRAIT_DOUBTFUL_DAY,   /* day first and month first both fit, and differ */
    TRAIT_DOUBTFUL_YEAR,  /* the same for year first and another order */
    TRAIT_UNDOTTED_DOUBT, /* either of these, in a date without dots */
    TRAIT_TIMED,          /* is not at midnight */
    TRAIT_TIMED_BY_FORMAT,
    TRAIT_SHORT_YEAR,
    TRAIT_DOUBTFUL_CENTURY, /* 30 to 68, where POSIX and spreadsheets disagree */
    TRAIT_SEQUENTIAL,       /* looks like a number or a date, whether or not it can be read */
    TRAITS,
};

/* Where a cell stands in the file. The name is borrowed. */
struct cell_place {
    uint32_t line;
    const char *column;
};

struct example {
    struct cell_place place;
    uint32_t at; /* in `texts` */
};

/* {0} is empty. Counts leave missing cells out. */
struct column_stats {
    uint32_t filled;
    uint32_t fitting[READINGS];
    uint32_t numbers;      /* fit either decimal mark */
    uint32_t dates;        /* fit any order */
    uint32_t units;        /* would be numbers but for a unit */
    uint32_t placeholders; /* #N/A, NULL and the like */
    uint32_t sequential;   /* this and the next are counted for --order only */
    uint32_t digits_only;  /* 007 or 9:30 */
    bool has_bare_cell;    /* unquoted, and not empty */
    uint32_t traits;       /* a bit for each */
    struct example examples[TRAITS];
    struct buffer texts;
};

void column_stats_add(struct column_stats *stats, const struct column *column, struct csv_cell cell,
                      struct cell_place place);

static inline bool column_stats_has(const struct column_stats *stats, enum trait trait)
{
    return stats->traits >> trait & 1;
}

static inline enum trait column_stats_misfit(enum reading reading)
{
    return (enum trait)(TRAIT_MISFIT + reading);
}

/* An excerpt of the first cell with a trait that the stats has. */
const char *column_stats_example(const struct column_stats *stats, enum trait trait);

void column_stats_free(struct column_stats *stats);

#endif
