#include "table/table.h"

#include <malloc.h>
#include <math.h>
#include <stdlib.h>

#include "base/log.h"
#include "table/reader/group_frame.h"
#include "table/reader/groups.h"
#include "table/reader/mixed_periods.h"
#include "table/reader/period_names.h"
#include "table/reader/roles.h"
#include "table/reader/source.h"
#include "table/reader/typing.h"
#include "table/reader/wide.h"

/* The file is read twice. The first pass checks every row and types the columns. The second yields
 * rows as they come or, for groups, packs them in memory. Series by months, quarters or years take
 * one pass before those. */

enum { ROWS_BETWEEN_CHECKS = 1 << 12 };

struct table {
    struct settings settings;
    bool (*must_stop)(void);
    struct csv_file csv;
    struct wide wide;
    struct mixed_periods periods;
    struct schema schema;
    enum column_type *types;
    struct table_columns columns;
    size_t rows;
    size_t yielded;
    size_t rows_read; /* in all passes */
    struct identity identity;
    struct hash_map key_lines;
    struct groups groups;
    struct group_frame frame;
    struct buffer fields;
    struct buffer next_fields;
    struct hash next_hash;
};

static bool may_go_on(const struct table *table, struct error *error)
{
    return !table->must_stop || !table->must_stop() ||
           error_set(error, "stopped while reading %s", table->settings.path);
}

static int next_csv_row(struct table *table, struct csv_row *row, struct error *error)
{
    if (++table->rows_read % ROWS_BETWEEN_CHECKS == 0 && !may_go_on(table, error))
        return -1;
    int status;
    do
        status = table->settings.wide ? wide_next(&table->wide, row, error)
                                      : csv_file_next(&table->csv, row, error);
    while (status > 0 && !mixed_periods_keep(&table->periods, row));
    return table->periods.failed ? error_memory(error), -1 : status;
}

static bool start_pass(struct table *table, struct error *error)
{
    return table->settings.wide ? wide_start(&table->wide, error)
                                : csv_file_start(&table->csv, error);
}

/* A fault in the rows is left for the survey. */
static bool watch_periods(struct table *table, const char *value, struct error *error)
{
    struct csv_row row;
    mixed_periods_begin(&table->periods, &table->schema, value);
    if (!start_pass(table, error))
        return false;
    while (next_csv_row(table, &row, error) > 0 && mixed_periods_watch(&table->periods, &row))
        continue;
    mixed_periods_settle(&table->periods);
    return start_pass(table, error);
}

static bool check_key(struct table *table, const struct csv_row *row, struct hash key,
                      struct error *error)
{
    uint32_t *earlier = hash_map_at(&table->key_lines, key);
    if (!earlier)
        return error_memory(error);
    if (*earlier == 0) {
        *earlier = row->line;
        return true;
    }
    schema_show_labels(&table->schema, row->cells, &table->fields);
    return error_set(error,
                     "%s line %u: duplicate --key \"%s\", as in line %u; add a column to --key, or "
                     "use --by to group such rows",
                     table->settings.path, row->line, buffer_text(&table->fields), *earlier);
}

static bool survey_row(struct table *table, const struct csv_row *row, struct column_stats *stats,
                       struct error *error)
{
    const struct schema *schema = &table->schema;
    for (size_t i = 0; i < schema->count; i++)
        column_stats_add(&stats[i], &schema->columns[i], row->cells[i],
                         table->settings.wide
                             ? wide_place(&table->wide, i)
                             : (struct cell_place){row->line, schema->columns[i].name});
    table->rows++;
    if (!table->columns.grouped && schema->label_count == 0)
        return true;
    struct hash labels;
    if (!schema_hash_labels(schema, row->cells, &table->identity, &labels))
        return error_memory(error);
    if (table->columns.grouped)
        return groups_measure(&table->groups, labels, row) || error_memory(error);
    return check_key(table, row, labels, error);
}

static bool survey(struct table *table, struct column_stats *stats, struct error *error)
{
    struct csv_row row;
    int status;
    while ((status = next_csv_row(table, &row, error)) > 0)
        if (!survey_row(table, &row, stats, error))
            return false;
    hash_map_free(&table->key_lines);
    if (status == 0 && table->rows == 0)
        return error_set(error, "%s has no rows below the column names", table->settings.path);
    if (status < 0)
        return false;
    csv_file_note_total(&table->csv);
    mixed_periods_note(&table->periods);
    return true;
}

/* A wide file without --wide either cannot be read as series, or gives series of one value, or
 * is read down the column of one period. The last may be meant, so it gets only a warning. */
static bool survey_series(struct table *table, const struct table_options *options,
                          struct column_stats *stats, struct error *error)
{
    const bool may_be_wide = !options->wide && !options->valueless && !options->order;
    if (!watch_periods(table, options->value, error) || !survey(table, stats, error) ||
        !roles_assign(&table->schema, stats, options, &table->columns, error)) {
        if (may_be_wide && !options->value)
            wide_advise(&table->csv, error);
        return false;
    }
    *error->text = '\0';
    if (!may_be_wide || table->columns.order != TABLE_NO_COLUMN)
        return true;
    if (table->rows <= table->groups.count)
        return !wide_advise(&table->csv, error);
    struct error advice = {0};
    if (options->value && period_name_read(options->value, &table->settings).dated &&
        wide_advise(&table->csv, &advice))
        log_note("warning: %s", advice.text);
    return true;
}

static bool type_columns(struct table *table, const struct table_options *options,
                         struct error *error)
{
    struct schema *schema = &table->schema;
    struct column_stats *stats = calloc(schema->count, sizeof *stats);
    if (!stats)
        return error_memory(error);
    const bool ok =
        (options->series ? survey_series(table, options, stats, error)
                         : survey(table, stats, error)) &&
        typing_decide(schema->columns, stats, schema->count, table->csv.dialect.separator, error) &&
        (!options->series || roles_check(schema, &table->columns, error));
    for (size_t i = 0; i < schema->count; i++) {
        table->types[i] = schema->columns[i].type;
        column_stats_free(&stats[i]);
    }
    free(stats);
    return ok;
}

static bool pack_groups(struct table *table, struct error *error)
{
    if (!groups_begin_packing(&table->groups))
        return error_memory(error);
    struct csv_row row;
    int status;
    while ((status = next_csv_row(table, &row, error)) > 0) {
        struct hash labels;
        if (!schema_hash_labels(&table->schema, row.cells, &table->identity, &labels))
            return error_memory(error);
        if (!groups_pack(&table->groups, labels, &row))
            return source_changed(table->settings.path, error);
    }
    groups_end_packing(&table->groups);
    return status == 0;
}

static bool is_known_by_cells(const struct schema *schema)
{
    return schema->label_count == 0 && schema->seed_count == 0;
}

/* Completes the options with what the file's layout settles. */
static bool open_file(struct table *table, struct table_options *options, struct error *error)
{
    struct csv_file *csv = &table->csv;
    struct wide *wide = &table->wide;
    if (!settings_read(&table->settings, options, error) ||
        !csv_file_open(csv, &table->settings, options->wide || schema_wants_row_names(options),
                       error))
        return false;
    if (options->wide) {
        if (!wide_open(wide, csv, options, error))
            return false;
        *options = wide->options;
        return schema_make(&table->schema, wide->names, wide->count, &table->settings, options,
                           error);
    }
    if (csv->dialect.last_fact > 0 && !options->order && !csv->drops_row_names)
        options->order = csv->names[0];
    return schema_make(&table->schema, (const char *const *)csv->names, csv->count,
                       &table->settings, options, error);
}

static bool load(struct table *table, struct table_options *options, struct error *error)
{
    const struct schema *schema = &table->schema;
    table->must_stop = options->must_stop;
    if (!open_file(table, options, error))
        return false;
    table->types = calloc(schema->count, sizeof *table->types);
    if (!table->types)
        return error_memory(error);
    table->columns = (struct table_columns){.count = schema->count,
                                            .names = schema->names,
                                            .types = table->types,
                                            .labels = schema->labels,
                                            .label_count = schema->label_count,
                                            .seeds = schema->seeds,
                                            .seed_count = schema->seed_count,
                                            .grouped = options->by || options->whole};
    if (!type_columns(table, options, error) || !start_pass(table, error))
        return false;
    table->frame.ties_noted = options->series; /* they fail their series instead */
    return !table->columns.grouped || pack_groups(table, error);
}

struct table *table_open(const struct table_options *options, struct error *error)
{
    struct table *table = calloc(1, sizeof *table);
    struct table_options completed = *options;
    if (table ? load(table, &completed, error) : error_memory(error))
        return table;
    table_close(table);
    return NULL;
}

const struct table_columns *table_columns(const struct table *table)
{
    return &table->columns;
}

struct hash table_hash(const struct table *table)
{
    return rows_hash(table->csv.rows);
}

static bool put_scalar(const struct column *column, struct csv_cell cell, struct buffer *out,
                       double *number)
{
    column_begin(column, 1, out);
    const bool fits = column_put(column, cell, out, number);
    column_end(column, out);
    return fits;
}

static void identify(struct identity *identity, const struct column *column, struct csv_cell cell,
                     double number)
{
    if (column->type == COLUMN_DOUBLE)
        identity_add_number(identity, number);
    else if (column->type == COLUMN_TEXT ? column_is_missing(column, cell) : isnan(number))
        identity_add_missing(identity);
    else if (column->type == COLUMN_TEXT)
        identity_add_text(identity, cell.text);
    else if (column->type == COLUMN_LOGICAL)
        identity_add_logical(identity, number != 0);
    else if (column->type == COLUMN_DATE)
        identity_add_date(identity, number);
    else
        identity_add_time(identity, number);
}

/* The identity that --seed-by gives, or else --by or --key. */
static bool hash_by_flags(struct table *table, const struct csv_cell *cells, struct hash *hash)
{
    const struct schema *schema = &table->schema;
    if (schema->seed_count == 0)
        return schema_hash_labels(schema, cells, &table->identity, hash);
    for (size_t i = 0; i < schema->seed_count; i++) {
        const struct column *column = &schema->columns[schema->seeds[i]];
        double number = 0;
        if (column->type != COLUMN_TEXT)
            column_number(column, cells[schema->seeds[i]], &number);
        identify(&table->identity, column, cells[schema->seeds[i]], number);
    }
    return identity_end_labels(&table->identity, hash);
}

static bool read_ahead(struct table *table, struct error *error)
{
    const struct schema *schema = &table->schema;
    struct csv_row row;
    const int status = next_csv_row(table, &row, error);
    if (status <= 0)
        return status == 0 && source_changed(table->settings.path, error);
    for (size_t i = 0; i < schema->count; i++) {
        double number = 0;
        if (!put_scalar(&schema->columns[i], row.cells[i], &table->next_fields, &number))
            return source_changed(table->settings.path, error);
        if (is_known_by_cells(schema))
            identify(&table->identity, &schema->columns[i], row.cells[i], number);
    }
    struct hash *hash = &table->next_hash;
    return (is_known_by_cells(schema) ? identity_hash_row(&table->identity, hash)
                                      : hash_by_flags(table, row.cells, hash)) ||
           error_memory(error);
}

static bool begin_rows(struct table *table, struct error *error)
{
    if (is_known_by_cells(&table->schema) && !hash_map_reserve(&table->identity.seen, table->rows))
        return error_memory(error);
    return read_ahead(table, error);
}

/* Numbering identical rows is a cache miss, which reading one row ahead hides. */
static bool next_row(struct table *table, struct hash *hash, struct error *error)
{
    if (table->yielded == 0 && !begin_rows(table, error))
        return false;
    const struct buffer spare = table->fields;
    table->fields = table->next_fields;
    table->next_fields = spare;
    *hash = table->next_hash;
    if (table->yielded + 1 < table->rows && !read_ahead(table, error))
        return false;
    return !is_known_by_cells(&table->schema) || identity_number_row(&table->identity, hash) ||
           error_memory(error);
}

static bool next_group(struct table *table, struct hash *hash, struct error *error)
{
    if (!may_go_on(table, error))
        return false;
    const struct csv_cell *row =
        group_frame_put(&table->frame, &table->schema, groups_cells(&table->groups, table->yielded),
                        &table->fields, error);
    return row && (hash_by_flags(table, row, hash) || error_memory(error));
}

int table_next(struct table *table, struct table_task *task, struct error *error)
{
    const bool grouped = table->columns.grouped;
    buffer_clear(&table->fields);
    if (table->yielded == (grouped ? table->groups.count : table->rows))
        return 0;
    if (!(grouped ? next_group : next_row)(table, &task->identity, error))
        return -1;
    table->yielded++;
    task->fields = buffer_bytes(&table->fields);
    return !table->fields.failed || error_memory(error) ? 1 : -1;
}

void table_close(struct table *table)
{
    if (!table)
        return;
    buffer_free(&table->fields);
    buffer_free(&table->next_fields);
    group_frame_free(&table->frame);
    groups_free(&table->groups);
    hash_map_free(&table->key_lines);
    identity_free(&table->identity);
    free(table->types);
    schema_free(&table->schema);
    mixed_periods_free(&table->periods);
    wide_close(&table->wide);
    csv_file_close(&table->csv);
    settings_free(&table->settings);
    free(table);
    malloc_trim(0); /* or the heap would stay in the master's memory for the whole run */
}

void table_put_cell(struct buffer *buffer, const char *text)
{
    const struct settings settings = {0};
    struct column column = {.settings = &settings};
    const struct csv_cell cell = {bytes_of(text), false};
    double number;
    typing_decide_alone(&column, cell.text);
    put_scalar(&column, cell, buffer, &number);
}
