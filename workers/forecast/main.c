/* rankfarm-forecast: runs the tasks of `rankfarm forecast` with the compiled models, without R. */

#include "forecast/forecaster.h"
#include "guest/guest.h"

static void prepare(struct forecaster *forecaster, struct guest *guest)
{
    struct error error;
    if (!forecaster_prepare(forecaster, buffer_bytes(&guest->setup), &error))
        guest_refuse(guest, error.text);
    guest_ready(guest);
}

static void run_task(struct forecaster *forecaster, struct guest *guest)
{
    static struct buffer result;
    struct error error;
    struct outcome outcome = {.status = TASK_OK};
    buffer_clear(&result);
    if (forecaster_begin(forecaster, guest->task.fields, &error) &&
        forecaster_end(forecaster, &result, &error)) {
        outcome.value = buffer_bytes(&result);
        outcome.message = buffer_bytes(&forecaster->series.warning);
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
    static struct forecaster forecaster;
    guest_open(&guest);
    for (enum guest_event event; (event = guest_next(&guest)) != GUEST_END;)
        (event == GUEST_JOB ? prepare : run_task)(&forecaster, &guest);
    return 0;
}
