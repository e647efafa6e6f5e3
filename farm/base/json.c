#include "base/json.h"

#include "base/buffer.h"

json_t *text_to_json(const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;
    struct buffer shown = {0};
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        buffer_printf(&shown, *c < 0x80 ? "%c" : "\\x%02x", *c);
    string = json_string(buffer_text(&shown));
    buffer_free(&shown);
    return string;
}

const char *member_text(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}
