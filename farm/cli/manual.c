/* rankfarm manual man|bash: what `make` installs for man and for bash's completion. */

#include <stdio.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/completion.h"
#include "config.h"

/* The page without its commands, which go where the line below stands. */
static const uint8_t page[] = {
#include "farm/cli/manual.roff.inc"
    0};
static const char commands_place[] = ".\\\" commands\n";

/* Nothing in the text may start a request, or be typeset so that it cannot be pasted. */
static void print_text(const char *text)
{
    fputs("\\&", stdout);
    for (; *text; text++)
        if (*text == '-' || *text == '\\' || *text == '\'')
            fputs(*text == '-' ? "\\-" : *text == '\\' ? "\\e" : "\\(aq", stdout);
        else
            putchar(*text);
}

static void print_name(const struct option_row *row)
{
    fputs("\\fB\\-\\-", stdout);
    print_text(row->name);
    fputs("\\fR", stdout);
}

static void print_option(const struct option_row *row)
{
    puts(".TP");
    if (row->letter)
        printf("\\fB\\-%c\\fR, ", row->letter);
    print_name(row);
    if (row->placeholder) {
        fputs(" \\fI", stdout);
        print_text(row->placeholder);
        fputs("\\fR", stdout);
    }
    putchar('\n');
    print_text(row->help);
    if (row->fallback) {
        fputs(" (default ", stdout);
        print_text(row->fallback);
        putchar(')');
    }
    putchar('\n');
}

/* The options of the `earlier` commands have been described, and are only named. */
static void print_command(const struct command *command, unsigned earlier)
{
    printf(".SS rankfarm %s ", command->name);
    print_text(command->operands);
    putchar('\n');
    print_text(command->summary);
    fputs(". For example:\n.PP\n.in +4n\n", stdout);
    print_text(command->example);
    fputs("\n.in\n", stdout);
    for (size_t i = 0; i < option_row_count; i++)
        if ((option_rows[i].commands & command->bit) && !(option_rows[i].commands & earlier))
            print_option(&option_rows[i]);
    size_t named = 0;
    for (size_t i = 0; i < option_row_count; i++)
        if ((option_rows[i].commands & command->bit) && (option_rows[i].commands & earlier)) {
            fputs(named++ == 0 ? ".PP\nAs described above:\n" : ",\n", stdout);
            print_name(&option_rows[i]);
        }
    if (named > 0)
        puts(".");
}

static void print_page(void)
{
    const char *text = (const char *)page;
    const char *place = strstr(text, commands_place);
    printf(".TH RANKFARM 1 \"\" \"%s\" \"User Commands\"\n", PACKAGE_STRING);
    printf("%.*s", (int)(place - text), text);
    unsigned earlier = 0;
    for (size_t i = 0; i < command_count; i++)
        if (commands[i].summary) {
            print_command(&commands[i], earlier);
            earlier |= commands[i].bit;
        }
    fputs(place + strlen(commands_place), stdout);
}

int command_manual(const struct options *options)
{
    struct error error;
    const char *format = options->operands.items[0];
    if (strcmp(format, "man") == 0)
        print_page();
    else if (strcmp(format, "bash") == 0)
        completion_print();
    else
        return error_set(&error, "manual writes man or bash, not %s", format),
               command_refuse(&error);
    return EXIT_OK;
}
