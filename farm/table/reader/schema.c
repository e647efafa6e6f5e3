#include "table/reader/schema.h"

#include <stdlib.h>

#include "base/names.h"
#include "table/reader/excerpt.h"

enum { NAMES_LISTED = 12 };

static bool mentions_row_names(const char *flag)
{
    return flag && strstr(flag, CSV_FILE_ROW_NAMES);
}

bool schema_wants_row_names(const struct table_options *options)
{
    bool wanted = mentions_row_names(options->by) || mentions_row_names(options->key) ||
                  mentions_row_names(options->order) || mentions_row_names(options->seed_by);
    for (size_t i = 0; i < options->type_count; i++)
        wanted |= mentions_row_names(options->types[i]);
    return wanted;
}

bool schema_find(const struct schema *schema, const char *name, const char *flag, size_t *index,
                 struct error *error)
{
    const char *path = schema->columns[0].settings->path;
    const int found = names_find(schema->names, schema->count, name);
    *index = found < 0 ? 0 : (size_t)found;
    if (found >= 0)
        return true;
    if (found == NAME_AMBIGUOUS)
        return error_set(error, "%s: \"%s\" matches more than one column of %s; spell it exactly",
                         flag, name, path);
    const char *nearest = names_nearest(schema->names, schema->count, name);
    if (nearest)
        return error_set(error, "%s: %s has no column \"%s\"; did you mean \"%s\"?", flag, path,
                         name, nearest);
    struct buffer list = {0};
    for (size_t i = 0; i < schema->count && i < NAMES_LISTED; i++)
        buffer_printf(&list, "%s\"%s\"", i ? ", " : "",
                      excerpt_of(bytes_of(schema->names[i])).text);
    error_set(error, "%s: %s has no column \"%s\"; it has %s%s", flag, path, name,
              buffer_text(&list), schema->count > NAMES_LISTED ? " and more" : "");
    buffer_free(&list);
    return false;
}

/* Cuts the next name from a list. A name may hold commas, so the longest that is a column wins. */
static const char *take_name(const struct schema *schema, char **list)
{
    char *name = *list;
    for (char *end = name + strlen(name); end > name; end--) {
        const char mark = *end;
        if (mark != ',' && mark != '\0')
            continue;
        *end = '\0';
        if (names_find(schema->names, schema->count, name) >= 0) {
            *list = mark ? end + 1 : NULL;
            return name;
        }
        *end = mark;
    }
    return strsep(list, ",");
}

static bool is_excused(const struct schema *schema, const char *name)
{
    return schema->partial && names_find(schema->names, schema->count, name) == NAME_ABSENT;
}

static bool find_list(const struct schema *schema, const char *list, const char *flag, size_t *into,
                      size_t *count, struct error *error)
{
    if (!list)
        return true;
    char *copy = strdup(list);
    bool ok = copy || error_memory(error);
    for (char *rest = copy; ok && rest;) {
        size_t index;
        const char *name = take_name(schema, &rest);
        if (into == schema->labels && is_excused(schema, name))
            continue;
        ok = schema_find(schema, name, flag, &index, error);
        for (size_t i = 0; ok && i < *count; i++)
            if (into[i] == index)
                ok = error_set(error, "%s names column %s twice", flag, schema->names[index]);
        if (ok)
            into[(*count)++] = index;
    }
    free(copy);
    return ok;
}

static bool force_type(struct schema *schema, const char *name, const char *type,
                       struct error *error)
{
    static const char *const names[] = {"logical", "double",   "numeric", "number",   "date",
                                        "time",    "datetime", "text",    "character"};
    static const enum column_type types[] = {COLUMN_LOGICAL, COLUMN_DOUBLE, COLUMN_DOUBLE,
                                             COLUMN_DOUBLE,  COLUMN_DATE,   COLUMN_TIME,
                                             COLUMN_TIME,    COLUMN_TEXT,   COLUMN_TEXT};
    size_t index;
    if (is_excused(schema, name))
        return true;
    if (!schema_find(schema, name, "--types", &index, error))
        return false;
    const int found = names_find(names, sizeof names / sizeof *names, type);
    if (found < 0)
        return error_set(error, "--types: \"%s\" is not logical, double, date, time or text", type);
    struct column *column = &schema->columns[index];
    if (column->label && types[found] != COLUMN_TEXT)
        return error_set(error, "--types: column %s is in --by or --key, so it is always text",
                         column->name);
    column->forced = true;
    column->type = types[found];
    return true;
}

/* NAME=TYPE, or several joined by commas. */
static bool force_types(struct schema *schema, const char *list, struct error *error)
{
    char *copy = strdup(list);
    bool ok = copy || error_memory(error);
    for (char *rest = copy; ok && rest;) {
        const char *name = strsep(&rest, "=");
        ok = rest ? force_type(schema, name, strsep(&rest, ","), error)
                  : error_set(error, "--types %s: expected COLUMN=TYPE, such as id=text", list);
    }
    free(copy);
    return ok;
}

static void sort_by_name(size_t *indexes, size_t count, const char *const *names)
{
    for (size_t i = 1; i < count; i++) {
        const size_t index = indexes[i];
        size_t at = i;
        for (; at > 0 && strcmp(names[indexes[at - 1]], names[index]) > 0; at--)
            indexes[at] = indexes[at - 1];
        indexes[at] = index;
    }
}

/* By name, so that neither the flag's order nor the file's changes a stream. */
static bool find_seeds(struct schema *schema, const struct table_options *options,
                       struct error *error)
{
    if (!find_list(schema, options->seed_by, "--seed-by", schema->seeds, &schema->seed_count,
                   error))
        return false;
    sort_by_name(schema->seeds, schema->seed_count, schema->names);
    for (size_t i = 0; options->by && i < schema->seed_count; i++)
        if (!schema->columns[schema->seeds[i]].label)
            return error_set(
                error, "--seed-by: column %s is not in --by, so a group has no one value in it",
                schema->names[schema->seeds[i]]);
    return true;
}

bool schema_make(struct schema *schema, const char *const *names, size_t count,
                 const struct settings *settings, const struct table_options *options,
                 struct error *error)
{
    *schema = (struct schema){.count = count, .names = names};
    schema->columns = calloc(count, sizeof *schema->columns);
    schema->labels = calloc(count, sizeof *schema->labels);
    schema->order = calloc(count, sizeof *schema->order);
    schema->seeds = calloc(count, sizeof *schema->seeds);
    schema->regressors = calloc(count, sizeof *schema->regressors);
    schema->partial = options->partial;
    if (!schema->columns || !schema->labels || !schema->order || !schema->seeds ||
        !schema->regressors)
        return error_memory(error);
    for (size_t i = 0; i < count; i++)
        schema->columns[i] = (struct column){.name = names[i], .settings = settings};
    if (!find_list(schema, options->by, "--by", schema->labels, &schema->label_count, error) ||
        !find_list(schema, options->key, "--key", schema->labels, &schema->label_count, error) ||
        !find_list(schema, options->xreg, "--xreg", schema->regressors, &schema->regressor_count,
                   error) ||
        !find_list(schema, options->order, "--order", schema->order, &schema->order_count, error))
        return false;
    for (size_t i = 0; i < schema->label_count; i++)
        schema->columns[schema->labels[i]].label = true;
    for (size_t i = 0; i < schema->order_count; i++)
        schema->columns[schema->order[i]].orders = true;
    for (size_t i = 0; i < options->type_count; i++)
        if (!force_types(schema, options->types[i], error))
            return false;
    return find_seeds(schema, options, error);
}

bool schema_hash_labels(const struct schema *schema, const struct csv_cell *cells,
                        struct identity *identity, struct hash *hash)
{
    for (size_t i = 0; i < schema->label_count; i++)
        identity_add_label(identity, cells[schema->labels[i]].text);
    return identity_end_labels(identity, hash);
}

void schema_show_labels(const struct schema *schema, const struct csv_cell *cells,
                        struct buffer *out)
{
    for (size_t i = 0; i < schema->label_count; i++)
        buffer_printf(out, "%s%s", i ? "/" : "", excerpt_of(cells[schema->labels[i]].text).text);
}

void schema_free(struct schema *schema)
{
    free(schema->columns);
    free(schema->labels);
    free(schema->order);
    free(schema->seeds);
    free(schema->regressors);
}
