#include "table/csv.h"

#include "base/text.h"

static size_t skip_digits(struct bytes text, size_t at)
{
    while (at < text.size && text.data[at] >= '0' && text.data[at] <= '9')
        at++;
    return at;
}

/* For text that starts with a sign. */
static bool is_number(struct bytes text)
{
    if (bytes_equal(text, bytes_of("-Inf")))
        return true;
    size_t at = skip_digits(text, 1);
    const bool point = at < text.size && text.data[at] == '.';
    if (point)
        at = skip_digits(text, at + 1);
    if (at == 1U + point)
        return false;
    if (at + 1 < text.size && (text.data[at] == 'e' || text.data[at] == 'E')) {
        const size_t digits = at + 1 + (text.data[at + 1] == '+' || text.data[at + 1] == '-');
        return digits < text.size && skip_digits(text, digits) == text.size;
    }
    return at == text.size;
}

static bool is_formula(struct bytes text)
{
    const uint8_t first = text.data[0];
    return first == '=' || first == '@' || first == '\t' || first == '\r' ||
           ((first == '+' || first == '-') && !is_number(text));
}

static bool is_blank(uint8_t byte)
{
    return byte == ' ' || byte == '\t';
}

void csv_put_text(struct buffer *into, struct bytes text, struct csv_guard *guard)
{
    if (text.size == 0)
        return;
    /* Some readers trim a cell that has no quotes. */
    bool quoted = is_blank(text.data[0]) || is_blank(text.data[text.size - 1]);
    bool ascii = true;
    for (size_t i = 0; i < text.size; i++) {
        const uint8_t byte = text.data[i];
        quoted |= byte == ',' || byte == '"' || byte == '\n' || byte == '\r';
        ascii &= byte > 0 && byte < 0x80;
    }
    if (quoted)
        buffer_add_byte(into, '"');
    if (!guard->exact && is_formula(text)) {
        buffer_add_byte(into, '\'');
        guard->guarded++;
    }
    while (text.size > 0) {
        const uint8_t *quote = quoted ? memchr(text.data, '"', text.size) : NULL;
        const struct bytes part = {text.data, quote ? (size_t)(quote - text.data) + 1 : text.size};
        (ascii ? buffer_add_bytes : text_put_valid)(into, part);
        if (quote)
            buffer_add_byte(into, '"');
        text = (struct bytes){text.data + part.size, text.size - part.size};
    }
    if (quoted)
        buffer_add_byte(into, '"');
}

void csv_put_cell(struct buffer *into, const struct cell *cell, struct csv_guard *guard)
{
    if (cell->type == CELL_TEXT && !cell->missing)
        csv_put_text(into, cell->text, guard);
    else
        cell_spell(into, cell);
}
