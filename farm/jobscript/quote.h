#ifndef JOBSCRIPT_QUOTE_H
#define JOBSCRIPT_QUOTE_H

#include "base/buffer.h"

/* Whether the text means itself, unquoted, to bash and in any scheduler's directive. */
bool quote_is_plain(const char *text);

/* Appends the text as one word of bash, on one line: schedulers look for directives at the start
 * of every line, inside quotes too. */
void quote_word(struct buffer *script, const char *text);

#endif
