#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options.h"

/* Each is in the file of its name, and returns the exit status. */
int command_forecast(const struct options *options);
int command_run(const struct options *options);
int command_replay(const struct options *options);
int command_status(const struct options *options);
int command_report(const struct options *options);
int command_script(const struct options *options);
int command_submit(const struct options *options);
int command_doctor(const struct options *options);
int command_manual(const struct options *options);
int command_serve(const struct options *options);
int command_outcome(const struct options *options);
int command_progressed(const struct options *options);

/* Prints the error and returns EXIT_USAGE. */
int command_refuse(const struct error *error);

/* The same for an error that every rank meets before MPI starts: only the first prints it. */
int command_refuse_once(const struct error *error);

#endif
