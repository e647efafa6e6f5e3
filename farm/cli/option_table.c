#include "cli/commands.h"
#include "cli/options.h"

#define AT(member) offsetof(struct options, member)

/* clang-format off */
const struct command commands[] = {
    {"run", FOR_RUN, command_run, "SCRIPT [TASKS.csv] -o DIR", 1, 2,
     "Run the script's task() for each row or group of a CSV file",
     "rankfarm run sim.R grid.csv --reps 1000 --seed 42 -o sim -j 8"},
};

const struct option_row option_rows[] = {
    {"output", 'o', FOR_FARM, OPTION_PATH, AT(output), "DIR", NULL,
     "the run directory; the same command resumes it"},
    {"by", 0, FOR_FARM, OPTION_TEXT, AT(by), "COLUMNS", NULL,
     "a task is the group of rows that share these columns' values"},
    {"order", 0, FOR_FARM, OPTION_TEXT, AT(order), "COLUMNS", NULL,
     "sort each group by these columns"},
    {"key", 0, FOR_RUN, OPTION_TEXT, AT(key), "COLUMNS", NULL,
     "these columns name a row's task and fix its random stream"},
    {"reps", 0, FOR_RUN, OPTION_POSITIVE, AT(reps), "N", NULL,
     "run each task N times, each with its own random stream"},
    {"seed", 0, FOR_FARM, OPTION_INTEGER, AT(seed), "N", NULL,
     "the seed of all random streams; without it one is drawn and recorded"},
    {"set", 0, FOR_RUN, OPTION_LIST, AT(set), "NAME=VALUE", NULL,
     "pass a value to every task; may be repeated"},

    {"jobs", 'j', FOR_FARM | FOR_DOCTOR | FOR_SERVE, OPTION_POSITIVE, AT(jobs), "N", NULL,
     "without a launcher, start N ranks; the default is the CPUs divided by --threads"},
    {"threads", 0, FOR_FARM | FOR_DOCTOR | FOR_SERVE | FOR_JOB, OPTION_POSITIVE, AT(threads), "N",
     "1", "threads for each task's BLAS, OpenMP and the like"},
    {"dedicated-master", 0, FOR_FARM | FOR_SERVE, OPTION_FLAG, AT(dedicated_master), NULL, NULL,
     "rank 0 runs no tasks, as it does above 128 ranks"},
    {"transport", 0, FOR_FARM | FOR_DOCTOR | FOR_SERVE, OPTION_CHOICE, AT(transport),
     "auto|tcp|shm|site", "auto", "auto opens no UCX UD endpoint; site changes nothing"},
    {"host-timeout", 0, FOR_FARM | FOR_SERVE, OPTION_DURATION, AT(host_timeout), "TIME", "60s",
     "stop the run when a rank with tasks has been silent this long"},

    {"timeout", 0, FOR_FARM, OPTION_DURATION, AT(timeout), "TIME", NULL,
     "fail a task that runs longer, as in 90s, 5m or 2h"},
    {"memory", 0, FOR_FARM, OPTION_SIZE, AT(memory), "SIZE", NULL,
     "fail a task whose interpreter holds more, as in 512M or 4G"},
    {"retries", 0, FOR_FARM, OPTION_COUNT, AT(retries), "N", "1",
     "try a task that crashed N more times"},
    {"recycle", 0, FOR_FARM, OPTION_POSITIVE, AT(recycle), "N", NULL,
     "restart an interpreter after N tasks"},
    {"max-failures", 0, FOR_FARM, OPTION_POSITIVE, AT(max_failures), "N", NULL,
     "stop once N tasks have failed in this round"},
    {"walltime", 0, FOR_FARM, OPTION_DURATION, AT(walltime), "TIME", NULL,
     "stop cleanly after this long, with exit status 75"},
    {"retry-failed", 0, FOR_FARM, OPTION_FLAG, AT(retry_failed), NULL, NULL,
     "run the tasks that failed again"},
    {"fresh", 0, FOR_FARM, OPTION_FLAG, AT(fresh), NULL, NULL,
     "discard the run directory's results and start again"},
    {"keep-results", 0, FOR_FARM, OPTION_FLAG, AT(keep_results), NULL, NULL,
     "go on with the results so far although the script or a setting changed"},

    {"sep", 0, FOR_FARM, OPTION_TEXT, AT(separator), "CHAR", NULL,
     "the file's separator, such as ';' or tab"},
    {"decimal", 0, FOR_FARM, OPTION_TEXT, AT(decimal), "CHAR", NULL,
     "the file's decimal mark: '.' or ','"},
    {"skip", 0, FOR_FARM, OPTION_TEXT, AT(skip), "N", NULL,
     "the number of lines above the header"},
    {"na", 0, FOR_FARM, OPTION_LIST, AT(na), "TEXT", NULL,
     "a cell that means a missing value; may be repeated"},
    {"types", 0, FOR_FARM, OPTION_LIST, AT(types), "COLUMN=TYPE", NULL,
     "a column's type: logical, double, date or text; may be repeated"},
    {"date-format", 0, FOR_FARM, OPTION_TEXT, AT(date_format), "FORMAT", NULL,
     "how dates are written, as in %d/%m/%Y"},
    {"encoding", 0, FOR_FARM, OPTION_TEXT, AT(encoding), "NAME", NULL,
     "the file's encoding if it is not UTF-8, as in windows-1252"},
    {"exact-text", 0, FOR_FARM, OPTION_FLAG, AT(exact_text), NULL, NULL,
     "do not guard text that a spreadsheet would run as a formula"},
    {"quiet", 'q', FOR_FARM, OPTION_FLAG, AT(quiet), NULL, NULL,
     "show no progress"},

    {"json", 0, FOR_STATUS, OPTION_FLAG, AT(json), NULL, NULL,
     "print JSON"},

    {"rep", 0, FOR_REPLAY, OPTION_POSITIVE, AT(rep), "N", NULL,
     "the repetition; the default is the first that failed, or else 1"},
    {"debug", 0, FOR_REPLAY, OPTION_FLAG, AT(debug), NULL, NULL,
     "step through the task in R's browser"},
    {"gdb", 0, FOR_REPLAY, OPTION_FLAG, AT(gdb), NULL, NULL,
     "run the interpreter under gdb"},
};
/* clang-format on */

const size_t command_count = sizeof commands / sizeof *commands;
const size_t option_row_count = sizeof option_rows / sizeof *option_rows;
