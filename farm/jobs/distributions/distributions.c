#include "jobs/distributions/distributions.h"

#include <inttypes.h>
#include <math.h>

#include "base/hash_map.h"
#include "jobs/distributions/sample.h"
#include "report/words.h"
#include "table/grid.h"

enum { SAMPLES_A_ROW = 48, MOST_SAMPLES = 2000, LONGEST_LABEL = 200 };

/* One result's numbers. A task that returns several rows, such as one for each term of a model,
 * has a sample for each: they are told apart by their text, and where that is the same by their
 * order. Pooling them would count one repetition twice in the Monte Carlo error. */
struct sample {
    struct buffer name;
    struct buffer part;
    struct buffer numbers;
};

struct gathering {
    struct ledger *ledger;
    struct grid grid;
    struct sample samples[SAMPLES_A_ROW];
    size_t count;
    struct hash_map positions; /* from 1, by name and part */
    struct buffer part;
    struct buffer label;
    struct buffer pool;
    json_t *results;
    size_t described;
    uint64_t empty_rows;
    struct buffer first_empty; /* its label */
    bool crowded;
};

static void put_cell(struct buffer *into, const struct cell *cell)
{
    if (cell->missing)
        buffer_add_text(into, "NA");
    cell_spell(into, cell);
}

static bool is_numeric(enum cell_type type)
{
    return type == CELL_LOGICAL || type == CELL_INTEGER || type == CELL_DOUBLE;
}

/* Puts the text cells of a result's row in `part`, and returns their hash. */
static struct hash spell_part(struct gathering *gathering, size_t row)
{
    const struct grid *grid = &gathering->grid;
    struct buffer *part = &gathering->part;
    part->size = 0;
    for (size_t column = 0; column < grid->columns; column++) {
        struct cell cell;
        grid_cell(grid, row, column, &cell);
        if (cell.type != CELL_TEXT)
            continue;
        buffer_add_text(part, part->size > 0 ? ", " : "");
        put_cell(part, &cell);
    }
    return hash_bytes(buffer_bytes(part), 0);
}

static void add_number(struct gathering *gathering, struct bytes name, double number)
{
    const struct hash key = hash_bytes(name, hash_short(buffer_bytes(&gathering->part), 0));
    uint32_t position = hash_map_get(&gathering->positions, key);
    if (position == 0) {
        uint32_t *slot =
            gathering->count < SAMPLES_A_ROW ? hash_map_at(&gathering->positions, key) : NULL;
        gathering->crowded |= !slot;
        if (!slot)
            return;
        position = *slot = (uint32_t)++gathering->count;
        buffer_add_bytes(&gathering->samples[position - 1].name, name);
        buffer_add_bytes(&gathering->samples[position - 1].part, buffer_bytes(&gathering->part));
    }
    buffer_add(&gathering->samples[position - 1].numbers, &number, sizeof number);
}

static void add_row(struct gathering *gathering, size_t row, size_t skipped_column)
{
    const struct grid *grid = &gathering->grid;
    for (size_t column = 0; column < grid->columns; column++) {
        struct cell cell;
        grid_cell(grid, row, column, &cell);
        if (column != skipped_column && is_numeric(cell.type) && isfinite(cell_number(&cell)))
            add_number(gathering, grid_name(grid, column), cell_number(&cell));
    }
}

static bool add_several_rows(struct gathering *gathering)
{
    const struct grid *grid = &gathering->grid;
    struct buffer *part = &gathering->part;
    const size_t index = grid_find(grid, "index");
    struct hash_map in_all = {0}; /* the rows with each text */
    struct hash_map so_far = {0};
    const bool ok = hash_map_reserve(&in_all, grid->rows) && hash_map_reserve(&so_far, grid->rows);
    for (size_t row = 0; ok && row < grid->rows; row++)
        ++*hash_map_at(&in_all, spell_part(gathering, row));
    for (size_t row = 0; ok && row < grid->rows; row++) {
        const struct hash text = spell_part(gathering, row);
        if (hash_map_get(&in_all, text) > 1)
            buffer_printf(part, "%sitem %" PRIu32, part->size > 0 ? ", " : "",
                          ++*hash_map_at(&so_far, text));
        add_row(gathering, row, index);
    }
    part->size = 0;
    hash_map_free(&in_all);
    hash_map_free(&so_far);
    return ok;
}

static bool add_task(struct gathering *gathering, uint64_t task, struct error *error)
{
    struct entry entry;
    if (!ledger_entry(gathering->ledger, task, &entry, error))
        return false;
    if (grid_open(&gathering->grid, entry.outcome.value) == GRID_NO_MEMORY)
        return error_memory(error);
    if (gathering->grid.rows == 1)
        add_row(gathering, 0, SIZE_MAX);
    return gathering->grid.rows <= 1 || add_several_rows(gathering) || error_memory(error);
}

/* As in "n = 20, effect = 0.5". */
static bool label_row(struct gathering *gathering, uint64_t index, struct error *error)
{
    struct tasklist *list = gathering->ledger->list;
    const struct layout *layout = tasklist_layout(list);
    struct row row;
    if (!tasklist_row(list, index, &row, error))
        return false;
    struct cursor fields = cursor_on(row.fields);
    for (size_t i = 0; i < layout->shown; i++) {
        struct value field;
        struct cell cell;
        value_read(&fields, &field);
        if (!cell_of_scalar(&field, &gathering->pool, &cell))
            continue;
        buffer_printf(&gathering->label, "%s%s = ", gathering->label.size > 0 ? ", " : "",
                      layout->names[i]);
        put_cell(&gathering->label, &cell);
    }
    return true;
}

static bool describe(struct gathering *gathering, struct sample *sample)
{
    struct buffer *label = &gathering->label;
    const size_t size = label->size;
    buffer_add_text(label, size > 0 && sample->part.size > 0 ? ": " : "");
    buffer_add_bytes(label, buffer_bytes(&sample->part));
    const char *name = buffer_text(&sample->name);
    if (!json_object_get(gathering->results, name))
        json_object_set_new(gathering->results, name, json_array());
    json_t *object = sample->numbers.failed ? NULL
                                            : sample_json((double *)sample->numbers.data,
                                                          sample->numbers.size / sizeof(double));
    json_object_set_new(object, "label", words_json(buffer_bytes(label), LONGEST_LABEL));
    label->size = size;
    gathering->described++;
    return json_array_append_new(json_object_get(gathering->results, name), object) == 0;
}

/* Describes the results of the tasks from `first` up to `end` together, under the present label. */
static bool add_tasks(struct gathering *gathering, uint64_t first, uint64_t end,
                      struct error *error)
{
    bool ok = true;
    for (uint64_t task = first; ok && task < end; task++)
        ok = ledger_status(gathering->ledger, task) != TASK_OK || add_task(gathering, task, error);
    if (gathering->count == 0 && gathering->empty_rows++ == 0)
        buffer_add_bytes(&gathering->first_empty, buffer_bytes(&gathering->label));
    for (struct sample *sample = gathering->samples; sample < gathering->samples + gathering->count;
         sample++) {
        ok = ok && (describe(gathering, sample) || error_memory(error));
        buffer_free(&sample->name);
        buffer_free(&sample->part);
        buffer_free(&sample->numbers);
    }
    gathering->count = gathering->label.size = 0;
    hash_map_free(&gathering->positions);
    return ok;
}

json_t *distributions_json(const struct rundir *run, const char *match, struct error *error)
{
    (void)match;
    struct gathering gathering = {run->ledger, .results = json_object()};
    const uint64_t reps = run->ledger->reps;
    const uint64_t all_rows = tasklist_rows(run->ledger->list);
    uint64_t rows = reps > 1 ? 0 : all_rows;
    bool ok = reps > 1 || add_tasks(&gathering, 0, all_rows, error);
    for (; ok && rows < all_rows && gathering.described < MOST_SAMPLES; rows++)
        ok = label_row(&gathering, rows, error) &&
             add_tasks(&gathering, rows * reps, (rows + 1) * reps, error);
    json_t *part = !ok ? NULL
                       : json_pack("{sO sI sI sI sb sI so}", "results", gathering.results, "reps",
                                   (json_int_t)reps, "rows", (json_int_t)rows, "all_rows",
                                   (json_int_t)all_rows, "crowded", gathering.crowded, "empty_rows",
                                   (json_int_t)gathering.empty_rows, "first_empty",
                                   words_json(buffer_bytes(&gathering.first_empty), LONGEST_LABEL));
    if (ok && !part)
        error_memory(error);
    json_decref(gathering.results);
    grid_free(&gathering.grid);
    buffer_free(&gathering.part);
    buffer_free(&gathering.label);
    buffer_free(&gathering.first_empty);
    buffer_free(&gathering.pool);
    return part;
}

struct bytes distributions_script(void)
{
    static const uint8_t script[] = {
#include "farm/jobs/distributions/distributions.js.inc"
    };
    return (struct bytes){script, sizeof script};
}
