#ifndef CLI_COMPLETION_H
#define CLI_COMPLETION_H

/* Prints the script for bash's completion. */
void completion_print(void);

#endif
