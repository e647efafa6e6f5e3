#include "cli/help.h"

#include <stdio.h>
#include <string.h>

#include "config.h"
#include "net/world.h"

enum { HELP_COLUMN = 28, WIDTH = 80 };

static void print_wrapped(const char *text, int column)
{
    while (*text) {
        const int length = (int)strcspn(text, " ");
        if (column + 1 + length >= WIDTH)
            column = printf("\n%*s", HELP_COLUMN, "") - 1;
        column += printf(" %.*s", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

static void print_option(const struct option_row *row)
{
    char text[512];
    int column = row->letter ? printf("  -%c, ", row->letter) : printf("  ");
    snprintf(text, sizeof text, "--%s %s", row->name, row->placeholder ? row->placeholder : "");
    column += printf("%-*s", HELP_COLUMN - column, text);
    snprintf(text, sizeof text, row->fallback ? "%s (default %s)" : "%s", row->help, row->fallback);
    print_wrapped(text, column);
}

void help_print(const struct command *command)
{
    if (!command) {
        puts("rankfarm runs independent R tasks on MPI ranks, survives crashes and resumes.\n\n"
             "Usage: rankfarm COMMAND [OPTION]...\n\nCommands:");
        for (size_t i = 0; i < command_count; i++)
            if (commands[i].summary)
                printf("  %-9s %s\n", commands[i].name, commands[i].summary);
        printf(
            "\nExample:\n  %s\n\nrankfarm COMMAND --help describes one; rankfarm --version names "
            "the build.\n",
            commands[0].example);
        return;
    }
    printf("%s.\n\nUsage: rankfarm %s %s\n\nOptions:\n",
           command->summary ? command->summary : "For rankfarm's own use", command->name,
           command->operands);
    for (size_t i = 0; i < option_row_count; i++)
        if (option_rows[i].commands & command->bit)
            print_option(&option_rows[i]);
    print_option(&(struct option_row){.name = "help", .letter = 'h', .help = "show this text"});
    if (command->example)
        printf("\nExample:\n  %s\n", command->example);
    if (command->bit & FOR_FARM)
        puts("\nExit status: 0 all tasks ok; 1 some failed; 2 bad usage, input or set-up;\n"
             "75 stopped early, and the same command resumes.");
}

void help_print_version(void)
{
    printf("rankfarm %s\nMPI: %s, launched by %s\nR:   %s in %s\n", PACKAGE_VERSION,
           world_library().text, BUILD_MPIEXEC, BUILD_R_VERSION, BUILD_R_HOME);
}
