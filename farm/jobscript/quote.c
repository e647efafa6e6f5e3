#include "jobscript/quote.h"

bool quote_is_plain(const char *text)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=.,:/@";
    return *text && text[strspn(text, plain)] == '\0';
}

static bool is_control(uint8_t byte)
{
    return byte < ' ' || byte == 0x7f;
}

void quote_word(struct buffer *script, const char *text)
{
    if (quote_is_plain(text)) {
        buffer_add_text(script, text);
        return;
    }
    /* Plain quotes would do for $, ` and ~, but would look like a mistake to a reader. */
    bool escapes = strpbrk(text, "'\\$`~") != NULL;
    for (const char *c = text; *c; c++)
        escapes = escapes || is_control((uint8_t)*c);
    buffer_add_text(script, escapes ? "$'" : "'");
    for (const char *c = text; *c; c++) {
        if (*c == '\n')
            buffer_add_text(script, "\\n");
        else if (is_control((uint8_t)*c))
            buffer_printf(script, "\\%03o", (unsigned)*c);
        else if (*c == '\'' || *c == '\\')
            buffer_printf(script, "\\%c", *c);
        else
            buffer_add_byte(script, (uint8_t)*c);
    }
    buffer_add_byte(script, '\'');
}
