#include "cli/launcher_args.h"

#include <stdlib.h>
#include <string.h>

static bool takes_value(const char *word)
{
    if (word[0] != '-' || !word[1])
        return false;
    for (size_t i = 0; i < option_row_count; i++) {
        const struct option_row *row = &option_rows[i];
        const bool named =
            word[1] == '-' ? strcmp(word + 2, row->name) == 0 : word[1] == row->letter && !word[2];
        if (named && row->type != OPTION_FLAG)
            return true;
    }
    return false;
}

static bool is_risky(const char *value)
{
    return !*value || *value == '-' || strcmp(value, ":") == 0;
}

const char **launcher_args_escape(struct texts arguments)
{
    const size_t pointers = (arguments.count + 1) * sizeof(char *);
    size_t size = pointers;
    for (size_t i = 0; i < arguments.count; i++)
        size += strlen(arguments.items[i]) + 1;
    const char **words = calloc(1, size);
    if (!words)
        return NULL;
    char *spare = (char *)words + pointers;
    for (size_t i = 0, count = 0; i < arguments.count; i++) {
        const char *word = arguments.items[i];
        if (i + 1 < arguments.count && takes_value(word) && is_risky(arguments.items[i + 1])) {
            words[count++] = spare;
            spare = stpcpy(stpcpy(spare, word), word[1] == '-' ? "=" : "");
            spare = stpcpy(spare, arguments.items[++i]) + 1;
        } else {
            words[count++] = strcmp(word, ":") == 0 ? "./:" : word;
        }
    }
    return words;
}
