#include "jobs/forecast/report/series.h"

#include <math.h>
#include <stdio.h>

#include "jobs/forecast/doubtful.h"
#include "report/words.h"
#include "table/decimal.h"

/* The history drawn is what the series' share of the page holds, but at least this many points and
 * a few horizons. */
enum { LEAST_HISTORY = 120, HORIZONS_OF_HISTORY = 4, MOST_POINTS = 20000 };
enum { LONGEST_TEXT = 300, OTHER_BYTES = 200, POINT_BYTES = 24 };

/* MASE is undefined where the history never changes, and any error there is a surprise. So that
 * such series sort among the others, an sMAPE of this much counts as a MASE of 1. */
#define SMAPE_FOR_ONE_MASE 10

static const json_t *settings_of(const struct series_reader *reader)
{
    return json_object_get(reader->run->manifest, "settings");
}

static double number_at(const struct grid *grid, size_t row, size_t column)
{
    struct cell cell;
    if (column == SIZE_MAX)
        return NAN;
    grid_cell(grid, row, column, &cell);
    return cell_number(&cell);
}

static json_t *take_text(struct series_reader *reader)
{
    struct buffer *text = &reader->text;
    reader->bytes += text->size;
    json_t *string = text->failed ? NULL : words_json(buffer_bytes(text), SIZE_MAX);
    text->size = 0;
    return string;
}

/* A column's numbers, rounded to `places` decimals. */
static void put_numbers(struct series_reader *reader, size_t column, size_t from, size_t to,
                        int places)
{
    const double scale = pow(10, places);
    for (size_t row = from; row < to; row++) {
        const double number = number_at(&reader->grid, row, column);
        const double rounded = round(number * scale) / scale;
        if (row > from)
            buffer_add_byte(&reader->text, ',');
        if (isfinite(number))
            decimal_put(&reader->text, isfinite(rounded) ? rounded : number, DECIMAL_FOR_EXACT);
    }
}

static json_t *list_numbers(struct series_reader *reader, size_t column, size_t from, size_t to,
                            int places)
{
    put_numbers(reader, column, from, to, places);
    return take_text(reader);
}

/* The decimals that resolve a ten-thousandth of a column's range, and at least whole numbers. */
static int count_places(const struct grid *grid, size_t column, size_t from, size_t to)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t row = from; row < to; row++) {
        low = fmin(low, number_at(grid, row, column));
        high = fmax(high, number_at(grid, row, column));
    }
    const double range = high > low ? high - low : fabs(high);
    return isnormal(range) ? (int)fmax(0, ceil(4 - log10(range))) : 4;
}

/* Without an order column, a point's place is its position, from `first`. */
static json_t *list_places(struct series_reader *reader, size_t from, size_t to, size_t first)
{
    const size_t column = grid_find(&reader->grid, member_text(settings_of(reader), "order"));
    if (column != SIZE_MAX && grid_type(&reader->grid, column) != CELL_TEXT) {
        put_numbers(reader, column, from, to, 6);
    } else {
        for (size_t row = from; row < to; row++) {
            decimal_put_integer(&reader->text, (int64_t)(first + row));
            buffer_add_text(&reader->text, row + 1 < to ? "," : "");
        }
    }
    const char *list = buffer_text(&reader->text);
    if (!json_object_get(reader->axes, list)) {
        json_object_set_new(reader->axes, list,
                            json_integer((json_int_t)json_object_size(reader->axes)));
        reader->bytes += reader->text.size;
    }
    reader->text.size = 0;
    return json_incref(json_object_get(reader->axes, list));
}

struct history {
    size_t points; /* without those that only give future regressors */
    int places;
};

static json_t *read_history(struct series_reader *reader, const struct row *row,
                            struct history *history)
{
    struct cursor fields = cursor_on(row->fields);
    struct bytes last = {0};
    for (struct value field; fields.left > 0; value_read(&fields, &field))
        last = (struct bytes){fields.at, fields.left};
    struct grid *grid = &reader->grid;
    if (grid_open(grid, last) == GRID_NO_MEMORY)
        return NULL;

    const json_t *settings = settings_of(reader);
    const double horizon = fmax(json_number_value(json_object_get(settings, "horizon")),
                                (double)scores_holdout(reader->run->manifest));
    const size_t drawn = (size_t)fmin(fmax(fmax(LEAST_HISTORY, HORIZONS_OF_HISTORY * horizon),
                                           (double)reader->share / POINT_BYTES),
                                      MOST_POINTS);
    const size_t to = history->points;
    const size_t from = to > drawn ? to - drawn : 0;
    const size_t order = grid_find(grid, member_text(settings, "order"));
    const size_t values = grid_find(grid, member_text(settings, "value"));
    const enum cell_type type = order == SIZE_MAX ? CELL_DOUBLE : grid_type(grid, order);
    const char *axis = type == CELL_DATE ? "date" : type == CELL_TIME ? "time" : "number";
    history->places = count_places(grid, values, from, to);
    return json_pack("{ss sI so so}", "axis", axis, "points", (json_int_t)to, "x",
                     list_places(reader, from, to, 1), "y",
                     list_numbers(reader, values, from, to, history->places));
}

static json_t *list_bands(struct series_reader *reader, size_t rows, int places)
{
    const json_t *levels = json_object_get(settings_of(reader), "levels");
    json_t *bands = json_array();
    for (size_t i = 0; i < 2 * json_array_size(levels); i++) {
        char name[40];
        snprintf(name, sizeof name, "%s%.15g", i % 2 ? "hi" : "lo",
                 json_number_value(json_array_get(levels, i / 2)));
        json_array_append_new(
            bands, list_numbers(reader, grid_find(&reader->grid, name), 0, rows, places));
    }
    return bands;
}

static void read_backtest_scores(const struct series_reader *reader, const struct value *result,
                                 double scores[SCORE_COUNT])
{
    const struct request *request = reader->request;
    const enum measure leading = backtest_leading_measure(reader->backtest);
    if (!result_read_tallies(result, request, reader->backtest->room))
        return;
    for (size_t i = 0; i < 2; i++) {
        const struct accuracy accuracy =
            accuracy_of_method(reader->backtest->room, request->horizon, i * request->method_count);
        scores[i * SCORE_MEASURES + SCORE_SMAPE] = accuracy.smape;
        scores[i * SCORE_MEASURES + SCORE_MASE] =
            leading == MEASURE_RMSSE ? accuracy.rmsse : accuracy.mase;
    }
}

struct comparison series_compare(const struct series_reader *reader,
                                 const struct recorded_series *series)
{
    struct comparison comparison;
    double *scores = comparison.scores;
    scores_read(series->outcome.value, scores);
    if (reader->backtest)
        read_backtest_scores(reader, &series->result, scores);
    const size_t measure = isfinite(scores[SCORE_MASE]) ? SCORE_MASE : SCORE_SMAPE;
    const double own = scores[measure];
    comparison.error = measure == SCORE_MASE ? own : own / SMAPE_FOR_ONE_MASE;
    comparison.loses = own > scores[measure + SCORE_MEASURES] * (1 + 1e-9);
    return comparison;
}

static json_t *read_forecast(struct series_reader *reader, const struct recorded_series *series,
                             const struct history *history)
{
    const struct outcome *outcome = &series->outcome;
    const struct bytes result = outcome->value;
    struct grid *grid = &reader->grid;
    if (grid_open(grid, result) == GRID_NO_MEMORY)
        return NULL;
    const size_t rows = grid->rows < MOST_POINTS ? grid->rows : MOST_POINTS;
    const size_t holdout = scores_holdout(reader->run->manifest);
    const size_t first = history->points > holdout ? history->points - holdout + 1 : 1;
    struct cell model = {.missing = true};
    if (rows > 0 && grid_find(grid, "model") != SIZE_MAX)
        grid_cell(grid, 0, grid_find(grid, "model"), &model);
    cell_spell(&reader->text, &model);
    json_t *model_name = take_text(reader);
    const struct comparison comparison = series_compare(reader, series);
    const double *scores = comparison.scores;
    /* clang-format off */
    return json_pack("{so so? sb si so? s[o?o?o?o?] so so so}",
        "model", model_name,
        "error", json_real(comparison.error),
        "loses", comparison.loses,
        "doubts", (int)doubtful_bits(series, reader->request),
        "warning", outcome->warnings ? words_json(outcome->message, LONGEST_TEXT) : NULL,
        "scores", json_real(scores[0]), json_real(scores[1]), json_real(scores[2]), json_real(scores[3]),
        "ahead", list_places(reader, 0, rows, first),
        "mean", list_numbers(reader, grid_find(grid, "mean"), 0, rows, history->places),
        "bands", list_bands(reader, rows, history->places));
    /* clang-format on */
}

json_t *series_read(struct series_reader *reader, uint64_t task, struct error *error)
{
    struct ledger *ledger = reader->run->ledger;
    struct row row;
    struct entry entry = {0};
    if (!tasklist_row(ledger->list, task / ledger->reps, &row, error) ||
        (ledger_status(ledger, task) != TASK_PENDING && !ledger_entry(ledger, task, &entry, error)))
        return NULL;
    struct recorded_series recorded = {.outcome = entry.outcome};
    struct cursor value = cursor_on(entry.outcome.value);
    value_read(&value, &recorded.result);
    if (!task_rows_open(&recorded.rows, row.fields, reader->request->regressor_count))
        return error_set(error, "%s holds a task that is not a series", reader->run->folder), NULL;
    struct history history = {.points = recorded.rows.count - recorded.rows.future};
    json_t *series = read_history(reader, &row, &history);
    json_t *rest =
        entry.outcome.status == TASK_PENDING ? json_pack("{sb}", "pending", true)
        : entry.outcome.status == TASK_OK
            ? read_forecast(reader, &recorded, &history)
            : json_pack("{so}", "message", words_json(entry.outcome.message, LONGEST_TEXT));
    tasklist_label(ledger->list, task / ledger->reps, &row, &reader->text);
    reader->bytes += OTHER_BYTES;
    if (json_object_update_new(series, rest) == 0 &&
        json_object_set_new(series, "name", take_text(reader)) == 0)
        return series;
    json_decref(series);
    return error_memory(error), NULL;
}

void series_reader_free(struct series_reader *reader)
{
    grid_free(&reader->grid);
    buffer_free(&reader->text);
}
