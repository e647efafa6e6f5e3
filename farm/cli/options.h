#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

/* The one table of commands and options. Parsing, --help, the man page and completion read it. */

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum exit_status { EXIT_OK = 0, EXIT_FAILURES = 1, EXIT_USAGE = 2, EXIT_RESUME = 75 };

enum command_set {
    FOR_RUN = 1 << 0,
    FOR_FORECAST = 1 << 1,
    FOR_STATUS = 1 << 2,
    FOR_REPLAY = 1 << 3,
    FOR_REPORT = 1 << 4,
    FOR_SCRIPT = 1 << 5,
    FOR_SUBMIT = 1 << 6,
    FOR_DOCTOR = 1 << 7,
    FOR_SERVE = 1 << 8,
    FOR_OUTCOME = 1 << 9,
    FOR_FARM = FOR_RUN | FOR_FORECAST,
    FOR_JOB = FOR_SCRIPT | FOR_SUBMIT,
};

struct texts {
    const char **items;
    size_t count;
};

struct optional_integer {
    int64_t value;
    bool given;
};

/* An option that was not given is 0, NULL or its row's default. */
struct options {
    const struct command *command;
    struct texts operands;
    struct texts arguments; /* the whole command line after the program's name */

    const char *output;
    const char *by;
    const char *order;
    const char *key;
    uint64_t reps;
    struct optional_integer seed;
    const char *seed_by;
    struct texts set;

    const char *value;
    uint64_t horizon;
    const char *frequency;
    struct texts levels;
    uint64_t holdout;
    const char *model;
    const char *xreg;
    const char *future;
    const char *lambda;
    const char *minimum;
    uint64_t origins;
    uint64_t step;
    const char *every;
    const char *aggregate;
    const char *missing;
    bool wide;
    const char *zone;

    const char *separator;
    const char *decimal;
    const char *skip;
    struct texts na;
    struct texts types;
    const char *encoding;
    const char *date_format;
    bool exact_text;

    uint64_t jobs;
    uint64_t threads;
    bool dedicated_master;
    const char *transport;
    double host_timeout;
    bool quiet;

    double timeout;
    uint64_t memory;
    uint64_t retries;
    uint64_t recycle;
    uint64_t max_failures;
    double walltime;
    bool retry_failed;
    struct texts rerun;
    bool join;
    bool fresh;
    bool keep_results;

    bool json;
    const char *match;

    uint64_t rep;
    bool debug;
    bool gdb;

    uint64_t ranks;
    double time;
    const char *queue;
    const char *account;
    struct texts modules;
    const char *parallel_environment;
    struct texts directives;
    const char *launcher;
    const char *pmi;
    uint64_t array;
    bool requeue;
    struct texts watched;
};

enum option_type {
    OPTION_FLAG,     /* bool */
    OPTION_TEXT,     /* const char * */
    OPTION_PATH,     /* const char * */
    OPTION_CHOICE,   /* const char *, one of the words of the placeholder, as in "a|b" */
    OPTION_CHOICES,  /* const char *, one or more of them with commas between */
    OPTION_LIST,     /* struct texts; the option may be repeated */
    OPTION_COUNT,    /* uint64_t, from 0 */
    OPTION_POSITIVE, /* uint64_t, from 1 */
    OPTION_INTEGER,  /* struct optional_integer */
    OPTION_DURATION, /* double, in seconds */
    OPTION_SIZE,     /* uint64_t, in bytes */
};

struct option_row {
    const char *name;
    char letter;
    unsigned commands;
    enum option_type type;
    size_t offset;
    const char *placeholder;
    const char *fallback; /* the default, as a user would type it */
    const char *help;
};

/* Divides the long help of run and forecast. */
struct option_heading {
    const char *first; /* the name of the option below it */
    const char *text;  /* NULL in the last */
};

struct command {
    const char *name;
    unsigned bit;
    int (*run)(const struct options *options);
    const char *operands;
    size_t fewest_operands;
    size_t most_operands;
    const char *summary; /* NULL hides the command */
    const char *example;
};

extern const struct option_row option_rows[];
extern const size_t option_row_count;
extern const struct option_heading option_headings[];
extern const struct command commands[];
extern const size_t command_count;

enum parsed { PARSED_COMMAND, PARSED_HELP, PARSED_VERSION, PARSED_BADLY };

/* `arguments` starts with the command's name, and must outlive the options. What follows "--" is
 * operands. With PARSED_HELP, `command` may be NULL. */
enum parsed options_parse(struct options *options, struct texts arguments, struct error *error);
void options_free(struct options *options);

#endif
