#ifndef RUNDIR_FILES_H
#define RUNDIR_FILES_H

/* The files of a run directory; docs/format.md describes each. */
#define FILE_MANIFEST "run.json"
#define FILE_CLAIM "rankfarm.claim"
#define FILE_TASKS "tasks"
#define FILE_SETUP "setup"
#define FILE_SHARED "shared"
#define FILE_SCRIPT "script.R"
#define FILE_SOURCED "sourced"
#define FILE_FETCHED "fetched"
#define FILE_JOURNAL "journal"
#define FILE_JOBS "jobs"
#define FILE_CHECKPOINTS "checkpoints"
#define FILE_OUTPUT "output.log"
#define FILE_RESULTS "results.csv"
#define FILE_PARTIAL "results.partial.csv"
#define FILE_STATUS "status.csv"
#define FILE_RECEIPT "receipt"
#define FILE_REPORT "report.html"

#endif
