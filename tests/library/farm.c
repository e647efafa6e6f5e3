/* farm TEST, on three ranks: what rankfarm.h promises of a farm. */

#include "expect.h"

enum { MOST_TASKS = 200 };

/* Task i is called with i. */
struct trial {
    uint64_t tasks;
    uint64_t stop_after; /* results; 0 for never */
    bool same_identity;
    uint64_t sent, received, pauses;
    rankfarm_arguments *arguments;
    rankfarm_result results[MOST_TASKS];
    double values[MOST_TASKS];
    bool heard_task_3, heard_top_level, saw_source;
};

static int world_rank;

static bool next(void *context, rankfarm_task *task)
{
    struct trial *trial = context;
    if (trial->sent == trial->tasks)
        return false;
    rankfarm_arguments_clear(trial->arguments);
    EXPECT(rankfarm_arguments_add_doubles(trial->arguments, &(double){(double)trial->sent}, 1));
    *task = (rankfarm_task){.id = trial->sent++,
                            .arguments = rankfarm_arguments_bytes(trial->arguments),
                            .identity = {trial->same_identity}};
    return true;
}

static bool take(void *context, const rankfarm_result *result)
{
    struct trial *trial = context;
    EXPECT(result->id < trial->sent && trial->results[result->id].outcome == 0);
    EXPECT(result->host[0] && result->started > 0);
    trial->results[result->id] = *result;
    if (result->outcome == RANKFARM_TASK_OK)
        trial->values[result->id] = number_of(result->value);
    EXPECT((result->message.size > 0) == (result->outcome != RANKFARM_TASK_OK || result->warnings));
    return ++trial->received != trial->stop_after;
}

static bool hear(void *context, uint64_t id, int rank, rankfarm_bytes lines)
{
    struct trial *trial = context;
    trial->heard_task_3 |= id == 3 && rank >= 0 && has(lines, "three");
    trial->heard_top_level |= id == RANKFARM_NO_TASK && has(lines, "loading");
    return true;
}

static bool note_source(void *context, rankfarm_bytes name, rankfarm_bytes path,
                        rankfarm_bytes content)
{
    struct trial *trial = context;
    trial->saw_source |= has(name, "more.R") && has(path, "/more.R") && has(content, "more <- 1");
    return true;
}

static bool count_pause(void *context)
{
    struct trial *trial = context;
    trial->pauses++;
    return true;
}

static rankfarm_farm *open_farm(MPI_Comm communicator, rankfarm_options options)
{
    rankfarm_farm *farm = rankfarm_farm_open(communicator, &options, &error);
    EXPECT(farm != NULL);
    return farm;
}

static rankfarm_status run(rankfarm_farm *farm, rankfarm_job job, struct trial *trial)
{
    trial->arguments = rankfarm_arguments_new();
    const rankfarm_status status =
        rankfarm_farm_run(farm, &job, &(rankfarm_source){next, trial},
                          &(rankfarm_sink){take, hear, note_source, count_pause, trial}, &error);
    rankfarm_arguments_free(trial->arguments);
    return status;
}

static void expect_squares(rankfarm_farm *farm, bool master)
{
    struct trial trial = {.tasks = MOST_TASKS};
    const rankfarm_job job = {.code = "square <- function(i) i^2", .function = "square"};
    EXPECT((master ? run(farm, job, &trial) : rankfarm_farm_run(farm, NULL, NULL, NULL, &error)) ==
           RANKFARM_DONE);
    for (int i = 0; master && i < MOST_TASKS; i++)
        EXPECT(trial.results[i].outcome == RANKFARM_TASK_OK && trial.values[i] == i * i);
}

/* Ranks 2 and 1, in that order, are one farm, and rank 0 is another. */
static void test_subcommunicators(void)
{
    MPI_Comm part;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank > 0, -world_rank, &part);
    rankfarm_farm *farm = rankfarm_farm_open(part, NULL, &error);
    EXPECT(farm && rankfarm_farm_workers(farm) == (world_rank > 0 ? 2 : 1));
    MPI_Comm_free(&part);
    expect_squares(farm, world_rank != 1);
    EXPECT(rankfarm_farm_close(farm));
}

static void test_own_messages(void)
{
    int early = -1, late = -1, found = 1;
    MPI_Comm other;
    MPI_Request receiving, sending;
    const int left = (world_rank + 2) % 3, right = (world_rank + 1) % 3;
    MPI_Comm_dup(MPI_COMM_WORLD, &other);
    MPI_Irecv(&late, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &receiving);
    MPI_Isend(&world_rank, 1, MPI_INT, right, 0, other, &sending);
    const MPI_Comm communicators[] = {MPI_COMM_WORLD, other};
    for (int i = 0; i < 2; i++) {
        rankfarm_farm *farm = open_farm(communicators[i], (rankfarm_options){0});
        expect_squares(farm, world_rank == 0);
        EXPECT(rankfarm_farm_close(farm));
    }
    MPI_Test(&receiving, &found, MPI_STATUS_IGNORE);
    EXPECT(!found);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Send(&world_rank, 1, MPI_INT, right, 0, MPI_COMM_WORLD);
    MPI_Recv(&early, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, other, MPI_STATUS_IGNORE);
    MPI_Wait(&receiving, MPI_STATUS_IGNORE);
    MPI_Wait(&sending, MPI_STATUS_IGNORE);
    EXPECT(early == left && late == left);
    MPI_Errhandler handler;
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
    EXPECT(handler == MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&handler);
    MPI_Comm_free(&other);
}

static void test_again(void)
{
    rankfarm_farm *farm = open_farm(MPI_COMM_WORLD, (rankfarm_options){.dedicated_master = true});
    EXPECT(rankfarm_farm_workers(farm) == 2);
    const rankfarm_job pid = {.code = "task <- function(i) Sys.getpid()"};
    const rankfarm_job draw = {.code = "task <- function(i) runif(1)", .seed = 5};
    struct trial first = {.tasks = 1}, second = first, none = {0};
    struct trial draws = {.tasks = 20}, redraws = draws, twins = {.tasks = 2, .same_identity = 1};
    EXPECT(run(farm, pid, &first) == RANKFARM_DONE && run(farm, pid, &second) == RANKFARM_DONE);
    EXPECT(run(farm, draw, &draws) == RANKFARM_DONE && run(farm, draw, &none) == RANKFARM_DONE);
    EXPECT(run(farm, draw, &redraws) == RANKFARM_DONE && run(farm, draw, &twins) == RANKFARM_DONE);
    if (world_rank == 0) {
        EXPECT(first.results[0].rank > 0 && first.values[0] == second.values[0]);
        for (int i = 0; i < 20; i++)
            EXPECT(draws.values[i] == redraws.values[i] && draws.values[i] != draws.values[i + 1]);
        EXPECT(twins.received == 2 && twins.values[0] == twins.values[1]);
    } else {
        EXPECT(run(farm, draw, &none) == RANKFARM_CLOSED);
    }
    EXPECT(rankfarm_farm_close(farm));
}

static void test_failures(void)
{
    signal(SIGCHLD, SIG_IGN);
    rankfarm_farm *farm = open_farm(MPI_COMM_WORLD, (rankfarm_options){0});
    struct trial refused = {.tasks = 5}, trial = refused;
    EXPECT(run(farm, (rankfarm_job){.code = "x <- 1"}, &refused) == RANKFARM_FAILED);
    EXPECT(error_has("does not define task()") && refused.received == 0);
    static const char code[] = "source('more.R'); cat('loading\\n')\n"
                               "task <- function(i) switch(i + 1, stop('zero'), repeat {},\n"
                               "  system(paste('kill -SEGV', Sys.getpid())),\n"
                               "  { print('three'); warning('odd'); 3 }, 4)";
    EXPECT(run(farm, (rankfarm_job){.code = code, .timeout = 2, .retries = 1}, &trial) ==
           RANKFARM_DONE);
    if (world_rank == 0) {
        const rankfarm_result *results = trial.results;
        EXPECT(results[0].outcome == RANKFARM_TASK_ERROR && results[0].attempts == 1);
        EXPECT(results[1].outcome == RANKFARM_TASK_TIMEOUT && results[1].nanoseconds > 1900000000);
        EXPECT(results[2].outcome == RANKFARM_TASK_CRASH && results[2].attempts == 2);
        EXPECT(results[3].warnings == 1 && trial.values[3] == 3 && trial.values[4] == 4);
        EXPECT(trial.heard_task_3 && trial.heard_top_level && trial.saw_source && trial.pauses > 2);
    }
    expect_squares(farm, world_rank == 0);
    EXPECT(rankfarm_farm_close(farm));
    signal(SIGCHLD, SIG_DFL);
}

static void test_stopping(void)
{
    static volatile sig_atomic_t stop;
    const rankfarm_job slow = {.code = "task <- function(i) { if (i > 0) Sys.sleep(60); i }"};
    rankfarm_farm *farm = open_farm(MPI_COMM_WORLD, (rankfarm_options){.stop = &stop});
    struct trial by_sink = {.tasks = 50, .stop_after = 1}, by_flag = {.tasks = 50};
    EXPECT(run(farm, slow, &by_sink) == RANKFARM_STOPPED && by_sink.received == (world_rank == 0));
    stop = world_rank == 2;
    EXPECT(run(farm, slow, &by_flag) == RANKFARM_STOPPED);
    stop = 0;
    expect_squares(farm, world_rank == 0);
    struct trial unheard = {.tasks = 1, .arguments = rankfarm_arguments_new()};
    EXPECT(rankfarm_farm_run(farm, &slow, &(rankfarm_source){next, &unheard}, NULL, NULL) ==
           RANKFARM_DONE);
    rankfarm_arguments_free(unheard.arguments);
    EXPECT(rankfarm_farm_close(farm));
}

int main(int argc, char **argv)
{
    static const struct test tests[] = {
        {"subcommunicators", test_subcommunicators},
        {"own-messages", test_own_messages},
        {"again", test_again},
        {"failures", test_failures},
        {"stopping", test_stopping},
        {0},
    };
    const struct signals before = signals_now();
    EXPECT(!rankfarm_transport_apply("pigeon", &error) && error_has("pigeon"));
    EXPECT(rankfarm_transport_apply(NULL, &error));
    expect_signals(&before);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    run_test(tests, argv[argc - 1]);
    MPI_Finalize();
    return 0;
}
