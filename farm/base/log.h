#ifndef BASE_LOG_H
#define BASE_LOG_H

/* Prints "rankfarm: ", the message and a newline to standard error, in one write, with control
 * characters other than newline and tab shown as '?'. For the command line: the library and the R
 * package never print. */
void log_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
