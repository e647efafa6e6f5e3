#ifndef BASE_SHELL_H
#define BASE_SHELL_H

/* Text as one word of a shell command, quoted only where needed. */

#include "base/buffer.h"

/* Whether the word means itself, unquoted, to a shell and in any scheduler's directive. */
bool shell_is_plain(struct bytes word);

/* A word with a control character, or that is not UTF-8, is written as $'...' with escapes, which
 * bash, ksh and zsh read. So it is safe to print, and stays on one line: schedulers look for
 * directives at the start of every line, inside quotes too. */
void shell_put_word(struct buffer *into, struct bytes word);

#endif
