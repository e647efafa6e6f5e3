#ifndef BASE_JSON_H
#define BASE_JSON_H

#include <jansson.h>

/* `text` as a JSON string. A path need not be UTF-8: then its other bytes are shown as \xNN. */
json_t *text_to_json(const char *text);

/* A text member, or "". */
const char *member_text(const json_t *object, const char *name);

#endif
