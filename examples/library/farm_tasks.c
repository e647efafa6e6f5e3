/* Farms R tasks from C: the power of a t test for each of several sample sizes, by simulation.
 *
 *     mpicc farm_tasks.c $(pkg-config --cflags --libs rankfarm) -o farm_tasks
 *     mpiexec -n 4 ./farm_tasks
 */

#include <stdio.h>

#include <rankfarm.h>

enum { TASKS = 10, STEP = 10 };

static const rankfarm_job job = {
    .code = "task <- function(n) mean(replicate(500, t.test(rnorm(n, 0.3))$p.value < 0.05))",
    .seed = 42,
    .timeout = 60,
};

struct study {
    rankfarm_arguments *arguments;
    uint64_t sent;
    uint64_t finished;
    double power[TASKS];
};

static bool next_task(void *context, rankfarm_task *task)
{
    struct study *study = context;
    const int32_t size = (int32_t)(study->sent + 1) * STEP;
    rankfarm_arguments_clear(study->arguments);
    if (study->sent == TASKS || !rankfarm_arguments_add_integers(study->arguments, &size, 1))
        return false;
    *task = (rankfarm_task){.id = study->sent++,
                            .arguments = rankfarm_arguments_bytes(study->arguments)};
    return true;
}

static bool take_result(void *context, const rankfarm_result *result)
{
    struct study *study = context;
    if (result->outcome != RANKFARM_TASK_OK)
        fprintf(stderr, "a task failed on %s: %.*s\n", result->host, (int)result->message.size,
                (const char *)result->message.data);
    else if (rankfarm_value_doubles(result->value, &study->power[result->id], 1) == 1)
        study->finished++;
    return true;
}

static bool run_study(struct study *study, rankfarm_error *error)
{
    rankfarm_farm *farm = rankfarm_farm_open(MPI_COMM_WORLD, NULL, error);
    if (!farm)
        return false;
    const rankfarm_source source = {.next = next_task, .context = study};
    const rankfarm_sink sink = {.result = take_result, .context = study};
    const rankfarm_status status = rankfarm_farm_run(farm, &job, &source, &sink, error);
    return rankfarm_farm_close(farm) && status == RANKFARM_DONE;
}

int main(int argc, char **argv)
{
    rankfarm_error note, error = {"there is no memory, or a rank was lost"};
    const bool applied = rankfarm_transport_apply("auto", &note);
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0 && note.text[0])
        fprintf(stderr, "%s\n", note.text);

    struct study study = {.arguments = rankfarm_arguments_new()};
    if (!applied || !study.arguments || !run_study(&study, &error)) {
        fprintf(stderr, "rank %d: %s\n", rank, applied ? error.text : note.text);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    for (int i = 0; study.finished == TASKS && i < TASKS; i++)
        printf("n = %3d  power = %.2f\n", (i + 1) * STEP, study.power[i]);
    rankfarm_arguments_free(study.arguments);
    MPI_Finalize();
    return rank == 0 && study.finished < TASKS;
}
