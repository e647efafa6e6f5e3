#include "base/text.h"

static size_t decode(struct bytes text, size_t at, uint32_t *code)
{
    static const uint32_t least[] = {0, 1, 0x80, 0x800, 0x10000};
    const uint8_t first = text.data[at];
    const size_t size = first < 0x80 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    if ((first & 0xc0) == 0x80 || first > 0xf4 || size > text.size - at)
        return 0;
    *code = size == 1 ? first : first & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((text.data[at + i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (text.data[at + i] & 0x3fU);
    }
    const bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code >= least[size] && *code <= 0x10ffff && !surrogate ? size : 0;
}

size_t text_character_size(struct bytes text, size_t at)
{
    uint32_t code;
    return decode(text, at, &code);
}

size_t text_printable_size(struct bytes text, size_t at)
{
    uint32_t code = 0;
    const size_t size = decode(text, at, &code);
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const bool layout = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return control || layout ? 0 : size;
}

/* Appends the character of `size` bytes, or with 0 the name of one byte. Returns the bytes used. */
static size_t put_character(struct buffer *into, const uint8_t *at, size_t size)
{
    if (size == 0)
        buffer_printf(into, "<%02x>", *at);
    buffer_add(into, at, size);
    return size ? size : 1;
}

void text_put_valid(struct buffer *into, struct bytes text)
{
    for (size_t at = 0; at < text.size;)
        at += put_character(into, text.data + at, text_character_size(text, at));
}

static bool is_space(uint8_t byte)
{
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

void text_put_line(struct buffer *into, struct bytes text, size_t most)
{
    while (text.size > 0 && is_space(text.data[text.size - 1]))
        text.size--;
    size_t at = 0;
    for (size_t count = 0; at < text.size && count < most; count++) {
        if (!is_space(text.data[at])) {
            at += put_character(into, text.data + at, text_printable_size(text, at));
            continue;
        }
        buffer_add_byte(into, ' ');
        while (is_space(text.data[at]))
            at++;
    }
    if (at < text.size)
        buffer_add_text(into, "...");
}
