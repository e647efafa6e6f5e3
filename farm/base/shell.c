#include "base/shell.h"

#include "base/text.h"

bool shell_is_plain(struct bytes word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=.,/:@";
    for (size_t i = 0; i < word.size; i++)
        if (!memchr(plain, word.data[i], sizeof plain - 1))
            return false;
    return word.size > 0 && word.data[0] != '='; /* which zsh expands */
}

static void put_posix(struct buffer *into, struct bytes word)
{
    if (shell_is_plain(word)) {
        buffer_add_bytes(into, word);
        return;
    }
    buffer_add_byte(into, '\'');
    for (size_t i = 0; i < word.size; i++)
        if (word.data[i] == '\'')
            buffer_add_text(into, "'\\''");
        else
            buffer_add_byte(into, word.data[i]);
    buffer_add_byte(into, '\'');
}

/* Plain quotes would do for $, ` and ~, but would look like a mistake to a reader. */
static bool needs_escapes(struct bytes word)
{
    size_t at = 0;
    while (at < word.size && text_printable_size(word, at) > 0 && !strchr("$`~", word.data[at]))
        at += text_printable_size(word, at);
    return at < word.size;
}

void shell_put_word(struct buffer *into, struct bytes word)
{
    if (!needs_escapes(word)) {
        put_posix(into, word);
        return;
    }
    buffer_add_text(into, "$'");
    for (size_t at = 0; at < word.size;) {
        const uint8_t byte = word.data[at];
        const size_t size = strchr("'\\!", byte) ? 0 : text_printable_size(word, at);
        if (size == 0)
            buffer_printf(into, "\\%03o", byte);
        buffer_add(into, word.data + at, size);
        at += size ? size : 1;
    }
    buffer_add_byte(into, '\'');
}
