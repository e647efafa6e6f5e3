#ifndef RUNDIR_NOTICE_H
#define RUNDIR_NOTICE_H

/* A refusal or a note, as data. Its remedy is a flag on the command line and an argument in R, so
 * each of the two words it: cli/notices.c and rpackage/R/notices.R. */

#include "base/buffer.h"
#include "base/error.h"
#include "base/json.h"

enum notice_kind {
    NOTICE_PLAIN,         /* `words` say it all */
    NOTICE_WARNING,       /* so they do here, and R raises a warning */
    NOTICE_FOREIGN_FILES, /* the folder holds files that rankfarm did not make */
    NOTICE_OTHER_KIND,    /* it holds the results of another kind of job */
    NOTICE_CHANGED,       /* the `changes` forbid a resume */
    NOTICE_KEPT,          /* results are kept in spite of the `changes` */
    NOTICE_ONLY_FAILED,   /* nothing is left to run but tasks that failed */
    NOTICE_IN_USE,        /* by the process that `words` name */
    NOTICE_OLD_RUN,       /* the same, by a release that cannot be joined */
    NOTICE_CANNOT_JOIN,   /* the `changes` from the live run forbid it */
    NOTICE_NOT_ALONE,     /* the setting that `words` name cannot be had beside other jobs */
};

/* {0} is a plain notice. */
struct notice {
    enum notice_kind kind;
    struct error words;
    const char *folder;
    json_t *changes; /* as rundir/changes.h lists them; whoever holds the notice releases them */
};

/* Appends the notice as a value, for R. */
void notice_put(struct buffer *into, const struct notice *notice);

/* Returns false, like error_set. */
static inline bool notice_refuse(struct notice *notice, enum notice_kind kind)
{
    notice->kind = kind;
    return false;
}

#endif
