/* rankfarm-forecast: runs the tasks of `rankfarm forecast` with the compiled ARIMA, without R. */

#include <math.h>
#include <stdlib.h>

#include "guest/guest.h"
#include "jobs/forecast/series/result.h"
#include "models/arima/arima.h"

struct job {
    struct request request;
    double quantiles[MOST_LEVELS];
    double *columns; /* as result_put takes them, and then the standard errors */
    struct series series;
    struct buffer result;
};

/* The z for which a normal variable lies within +-z with this probability. Hosts' erfc may differ
 * in the last bit, which the bisection stops short of. */
static double quantile(double percent)
{
    double z = 0;
    for (int bit = 3; bit >= -40; bit--)
        if (erfc((z + ldexp(1, bit)) * M_SQRT1_2) >= (100 - percent) / 100)
            z += ldexp(1, bit);
    return z;
}

static void prepare(struct job *job, struct guest *guest)
{
    const struct request *request = &job->request;
    if (!request_read(&job->request, buffer_bytes(&guest->setup)))
        guest_refuse(guest, "the job is not a forecast");
    for (size_t i = 0; i < request->level_count; i++)
        job->quantiles[i] = quantile(request->levels[i]);
    free(job->columns);
    job->columns = calloc(request->horizon, (result_columns(request) + 1) * sizeof *job->columns);
    if (!job->columns)
        guest_refuse(guest, "out of memory");
    guest_ready(guest);
}

static bool forecast(struct job *job, struct bytes fields, struct error *error)
{
    const struct request *request = &job->request;
    struct series *series = &job->series;
    if (!series_lay_out(series, request, fields, error))
        return false;
    arima_model *model = arima_fit(
        &(arima_data){.y = series->values, .length = series->length, .period = series->frequency},
        error->text);
    if (!model)
        return false;
    const size_t horizon = request->horizon;
    double *mean = job->columns;
    double *spread = mean + result_columns(request) * horizon;
    char name[ARIMA_NAME_SIZE];
    arima_name(&model->order, name);
    const bool ok = arima_forecast(model, NULL, horizon, mean, spread);
    arima_free(model);
    if (!ok)
        return error_memory(error);
    for (size_t level = 0; level < request->level_count; level++) {
        double *lower = mean + (1 + 2 * level) * horizon;
        for (size_t i = 0; i < horizon; i++) {
            lower[i] = mean[i] - job->quantiles[level] * spread[i];
            lower[horizon + i] = mean[i] + job->quantiles[level] * spread[i];
        }
    }
    result_put(&job->result, series, request, job->columns, name);
    return !job->result.failed || error_memory(error);
}

static void run_task(struct job *job, struct guest *guest)
{
    struct error error;
    struct outcome outcome = {.status = TASK_OK};
    buffer_clear(&job->result);
    if (forecast(job, guest->task.fields, &error)) {
        outcome.value = buffer_bytes(&job->result);
        outcome.message = buffer_bytes(&job->series.warning);
        outcome.warnings = outcome.message.size > 0;
    } else {
        outcome.status = TASK_ERROR;
        outcome.message = bytes_of(error.text);
    }
    guest_finish(guest, &outcome);
}

int main(void)
{
    static struct guest guest;
    static struct job job;
    guest_open(&guest);
    for (enum guest_event event; (event = guest_next(&guest)) != GUEST_END;)
        (event == GUEST_JOB ? prepare : run_task)(&job, &guest);
    return 0;
}
