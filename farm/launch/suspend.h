#ifndef LAUNCH_SUSPEND_H
#define LAUNCH_SUSPEND_H

/* Ctrl-Z. Ranks and interpreters are outside the terminal's process group, so the process that the
 * user started stops them, and continues them when it is continued itself. */

/* For a foreground process that got SIGTSTP. Returns once it has been continued. The launcher is
 * left running, so that it can end the job if this process is killed meanwhile. */
void suspend_ranks(void);

/* Makes SIGTSTP do the same for a rank that has no launcher. Call it before any thread starts. */
void suspend_on_signal(void);

#endif
