#ifndef BASE_SHELL_H
#define BASE_SHELL_H

/* Text as one word of a shell command, quoted only where needed. */

#include "base/buffer.h"

/* For a command that a person copies from a terminal or a page. A word with a control character,
 * or that is not UTF-8, is written as $'...' with escapes, which bash, ksh and zsh read. */
void shell_put_printable(struct buffer *into, struct bytes word);

#endif
