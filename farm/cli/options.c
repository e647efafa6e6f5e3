#include "cli/options.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "base/names.h"
#include "base/units.h"

enum { MOST_NAMES = 128, FIRST_ROW = 256, OPERAND = 1 };

static bool append(struct texts *texts, const char *text, struct error *error)
{
    const char **items = reallocarray(texts->items, texts->count + 1, sizeof *items);
    if (!items)
        return error_memory(error);
    items[texts->count++] = text;
    texts->items = items;
    return true;
}

static bool starts_with_choice(const char *choices, const char *text, size_t size)
{
    for (size_t length; *choices; choices += length + (choices[length] == '|')) {
        length = strcspn(choices, "|");
        if (length == size && strncmp(choices, text, length) == 0)
            return true;
    }
    return false;
}

static bool is_choice(const char *choices, const char *text)
{
    return starts_with_choice(choices, text, strlen(text));
}

static bool are_choices(const char *choices, const char *list)
{
    for (size_t size; starts_with_choice(choices, list, size = strcspn(list, ","));
         list += size + 1)
        if (!list[size])
            return true;
    return false;
}

static bool parse_integer(const char *text, struct optional_integer *integer)
{
    char *end;
    errno = 0;
    *integer = (struct optional_integer){strtoll(text, &end, 10), true};
    return end != text && !*end && errno == 0;
}

/* NULL, or what the option takes instead. */
static const char *convert(const struct option_row *row, char *member, const char *text)
{
    uint64_t *count = (uint64_t *)member;
    switch (row->type) {
    case OPTION_FLAG:
        *(bool *)member = true;
        return NULL;
    case OPTION_CHOICE:
        *(const char **)member = text;
        return is_choice(row->placeholder, text) ? NULL : row->placeholder;
    case OPTION_CHOICES:
        *(const char **)member = text;
        return are_choices(row->placeholder, text) ? NULL : row->placeholder;
    case OPTION_COUNT:
        return units_parse_count(text, count) && *count <= INT32_MAX ? NULL : "a whole number";
    case OPTION_POSITIVE:
        return units_parse_count(text, count) && *count > 0 && *count <= INT32_MAX
                   ? NULL
                   : "a whole number from 1 to 2147483647";
    case OPTION_INTEGER:
        return parse_integer(text, (struct optional_integer *)member) ? NULL : "a whole number";
    case OPTION_DURATION:
        return units_parse_duration(text, (double *)member) && *(double *)member > 0
                   ? NULL
                   : "a time such as 90s, 5m, 2h or 4:00:00";
    case OPTION_SIZE:
        return units_parse_size(text, count) && *count > 0 ? NULL : "a size such as 512M or 4G";
    default:
        *(const char **)member = text;
        return *text ? NULL : row->placeholder;
    }
}

static bool store(struct options *options, const struct option_row *row, const char *text,
                  struct error *error)
{
    char *member = (char *)options + row->offset;
    if (row->type == OPTION_LIST)
        return append((struct texts *)member, text, error);
    const char *wanted = convert(row, member, text);
    return !wanted || error_set(error, "--%s takes %s, not \"%s\"", row->name, wanted, text);
}

static bool refuse_option(const struct command *command, const char *given, struct error *error)
{
    const char *names[MOST_NAMES];
    size_t count = 0;
    for (size_t i = 0; i < option_row_count; i++)
        if (option_rows[i].commands & command->bit)
            names[count++] = option_rows[i].name;
    char name[64] = {0};
    const char *bare = given + strspn(given, "-");
    const size_t length = strcspn(bare, "=");
    memcpy(name, bare, length < sizeof name ? length : sizeof name - 1);
    const char *nearest = names_nearest(names, count, name);
    if (nearest && strcmp(nearest, name) == 0 && given[1] == '-')
        return error_set(error, "--%s takes no value", name);
    if (nearest)
        return error_set(error, "%s has no option %s; did you mean --%s?", command->name, given,
                         nearest);
    return error_set(error, "%s has no option %s; see rankfarm %s --help", command->name, given,
                     command->name);
}

static bool find_command(struct options *options, const char *name, struct error *error)
{
    const char *names[MOST_NAMES];
    size_t count = 0;
    for (size_t i = 0; i < command_count; i++) {
        if (strcmp(commands[i].name, name) == 0)
            options->command = &commands[i];
        if (commands[i].summary)
            names[count++] = commands[i].name;
    }
    if (options->command)
        return true;
    const char *nearest = names_nearest(names, count, name);
    if (nearest)
        error_set(error, "there is no command \"%s\"; did you mean %s?", name, nearest);
    else
        error_set(error, "there is no command \"%s\"; see rankfarm --help", name);
    return false;
}

struct grammar {
    struct option names[MOST_NAMES];
    char letters[MOST_NAMES];
    const struct option_row *rows[FIRST_ROW + MOST_NAMES];
};

static void make_grammar(struct grammar *grammar, const struct command *command)
{
    *grammar = (struct grammar){.names = {{"help", no_argument, NULL, 'h'}}, .letters = "-:h"};
    for (size_t i = 0, count = 1; i < option_row_count; i++) {
        const struct option_row *row = &option_rows[i];
        if (!(row->commands & command->bit))
            continue;
        const int code = row->letter ? row->letter : FIRST_ROW + (int)i;
        const bool valued = row->type != OPTION_FLAG;
        grammar->names[count++] = (struct option){row->name, valued, NULL, code};
        grammar->rows[code] = row;
        char *end = strchr(grammar->letters, '\0');
        end[0] = row->letter;
        end[1] = row->letter && valued ? ':' : '\0';
    }
}

/* getopt_long accepts any unique prefix, which a later option could make ambiguous. */
static bool is_abbreviated(const char *given, const struct option_row *row)
{
    return strncmp(given, "--", 2) == 0 && strcspn(given + 2, "=") != strlen(row->name);
}

static enum parsed parse_options(struct options *options, struct error *error)
{
    const struct command *command = options->command;
    const struct texts *arguments = &options->arguments;
    struct grammar grammar;
    make_grammar(&grammar, command);
    optind = 0;
    for (bool ok = true;;) {
        const char *given = arguments->items[optind > 0 ? optind : 1];
        const int code = getopt_long((int)arguments->count, (char *const *)arguments->items,
                                     grammar.letters, grammar.names, NULL);
        if (code == -1)
            break;
        if (code == 'h')
            return PARSED_HELP;
        if (code == OPERAND)
            ok = append(&options->operands, optarg, error);
        else if (code == ':')
            ok = error_set(error, "%s needs a value", given);
        else if (code == '?' || is_abbreviated(given, grammar.rows[code]))
            ok = refuse_option(command, given, error);
        else
            ok = store(options, grammar.rows[code], optarg, error);
        if (!ok)
            return PARSED_BADLY;
    }
    for (size_t i = (size_t)optind; i < arguments->count; i++)
        if (!append(&options->operands, arguments->items[i], error))
            return PARSED_BADLY;
    if (options->operands.count >= command->fewest_operands &&
        options->operands.count <= command->most_operands)
        return PARSED_COMMAND;
    error_set(error, "usage: rankfarm %s %s; see rankfarm %s --help", command->name,
              command->operands, command->name);
    return PARSED_BADLY;
}

enum parsed options_parse(struct options *options, struct texts arguments, struct error *error)
{
    *options = (struct options){0};
    for (size_t i = 0; i <= arguments.count; i++) /* getopt wants a NULL after the last */
        if (!append(&options->arguments, i < arguments.count ? arguments.items[i] : NULL, error))
            return PARSED_BADLY;
    options->arguments.count--;

    const char *name = arguments.count > 0 ? arguments.items[0] : "help";
    if (is_choice("--version|-V", name))
        return PARSED_VERSION;
    if (is_choice("help|--help|-h", name))
        return arguments.count < 2 || find_command(options, arguments.items[1], error)
                   ? PARSED_HELP
                   : PARSED_BADLY;
    if (!find_command(options, name, error))
        return PARSED_BADLY;
    for (size_t i = 0; i < option_row_count; i++)
        if (option_rows[i].fallback && option_rows[i].commands & options->command->bit)
            store(options, &option_rows[i], option_rows[i].fallback, error);
    return parse_options(options, error);
}

void options_free(struct options *options)
{
    for (size_t i = 0; i < option_row_count; i++) {
        if (option_rows[i].type == OPTION_LIST) {
            struct texts *list = (struct texts *)((char *)options + option_rows[i].offset);
            free(list->items);
            *list = (struct texts){0};
        }
    }
    free(options->operands.items);
    free(options->arguments.items);
}
