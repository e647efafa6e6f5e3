#ifndef READER_SETTINGS_H
#define READER_SETTINGS_H

/* The flags that say how a file is spelled, checked. They own their text. */

#include "base/buffer.h"
#include "base/error.h"
#include "table/options.h"
#include "table/reader/datetime.h"

struct settings {
    char *path;
    char *encoding;
    char separator; /* 0 where the file decides, as for the decimal mark */
    char decimal;
    bool has_skip;
    uint32_t skip;
    bool wide, one_series;
    char *date_format; /* for strptime */
    bool has_date_order;
    enum datetime_order date_order;
    char **na;
    size_t na_count;
};

/* Call settings_free after a failure too. */
bool settings_read(struct settings *settings, const struct table_options *options,
                   struct error *error);

/* Whether --na names this trimmed cell. */
static inline bool settings_name_missing(const struct settings *settings, struct bytes word)
{
    for (size_t i = 0; i < settings->na_count; i++)
        if (bytes_equal(word, bytes_of(settings->na[i])))
            return true;
    return false;
}

void settings_free(struct settings *settings);

#endif
