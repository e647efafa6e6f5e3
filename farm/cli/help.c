#include "cli/help.h"

#include <stdio.h>
#include <string.h>

#include "config.h"
#include "launch/world.h"

enum { COMMAND_COLUMN = 12, OPTION_COLUMN = 28, WIDTH = 80 };

/* Ends a line that has reached `column` with the text, which hangs at `indent`. */
static void print_wrapped(const char *text, int column, int indent)
{
    if (column + 2 > indent)
        column = printf("\n") - 1;
    column += printf("%*s", indent - 1 - column, "");
    while (*text) {
        const int length = (int)strcspn(text, " ");
        if (column + 1 + length >= WIDTH)
            column = printf("\n%*s", indent - 1, "") - 1;
        column += printf(" %.*s", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

/* Breaks a long list of choices after a bar. Returns the column that it reaches. */
static int print_placeholder(const char *text, int column)
{
    for (const int indent = column; *text;) {
        const int length = (int)strcspn(text, "|") + (strchr(text, '|') != NULL);
        if (column + length >= WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%.*s", length, text);
        text += length;
    }
    return column;
}

static void print_option(const struct option_row *row)
{
    int column = row->letter ? printf("  -%c, ", row->letter) : printf("      ");
    column += printf("--%s", row->name);
    if (row->placeholder)
        column = print_placeholder(row->placeholder, column + printf(" "));
    char text[512];
    snprintf(text, sizeof text, row->fallback ? "%s (default %s)" : "%s", row->help, row->fallback);
    print_wrapped(text, column, OPTION_COLUMN);
}

/* Breaks a long line before an option, so that it can still be pasted. */
static void print_example(const char *example)
{
    fputs("\nExample:\n ", stdout);
    for (int column = 1; *example;) {
        const char *next = strstr(example, " -");
        const int length = (int)(next ? (size_t)(next - example) : strlen(example));
        if (column + length + 3 >= WIDTH)
            column = printf(" \\\n     ") - 3;
        column += printf(" %.*s", length, example);
        example += length + (next != NULL);
    }
    putchar('\n');
}

static void print_commands(void)
{
    puts("rankfarm runs independent R tasks on MPI ranks, survives crashes and resumes.\n\n"
         "Usage: rankfarm COMMAND [OPTION]...\n\nCommands:");
    for (size_t i = 0; i < command_count; i++)
        if (commands[i].summary)
            print_wrapped(commands[i].summary, printf("  %s", commands[i].name), COMMAND_COLUMN);
    print_example(commands[0].example);
    puts("\nrankfarm COMMAND --help describes one; rankfarm --version names the build.");
}

static void print_heading_of(const struct option_row *row)
{
    for (const struct option_heading *heading = option_headings; heading->text; heading++)
        if (strcmp(heading->first, row->name) == 0)
            printf("\n%s:\n", heading->text);
}

void help_print(const struct command *command)
{
    if (!command) {
        print_commands();
        return;
    }
    printf("%s.\n\nUsage: rankfarm %s %s\n\nOptions:\n",
           command->summary ? command->summary : "For rankfarm's own use", command->name,
           command->operands);
    for (size_t i = 0; i < option_row_count; i++) {
        if (command->bit & option_rows[i].commands & FOR_FARM)
            print_heading_of(&option_rows[i]);
        if (command->bit & option_rows[i].commands)
            print_option(&option_rows[i]);
    }
    print_option(&(struct option_row){.name = "help", .letter = 'h', .help = "show this text"});
    if (command->example)
        print_example(command->example);
    if (command->bit & FOR_FARM)
        puts("\nExit status: 0 all tasks ok; 1 some failed; 2 bad usage, input or set-up;\n"
             "75 stopped early, and the same command resumes.");
}

void help_print_version(void)
{
    printf("rankfarm %s\nMPI: %s, launched by %s\nR:   %s in %s\n", PACKAGE_VERSION,
           world_library().text, BUILD_MPIEXEC, BUILD_R_VERSION, BUILD_R_HOME);
}
