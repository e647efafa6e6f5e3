#include "cli/completion.h"

#include <stdio.h>
#include <string.h>

#include "cli/options.h"

static const uint8_t script[] = {
#include "farm/cli/completion.bash.inc"
};

static const char *value_of(const struct option_row *row)
{
    if (row->type == OPTION_CHOICE || row->type == OPTION_CHOICES)
        return row->placeholder;
    if (strcmp(row->placeholder, "DIR") == 0)
        return "DIR";
    return row->type == OPTION_PATH ? "FILE" : "TEXT";
}

static void print_command(const struct command *command)
{
    printf("    ['%s']='%.*s'\n", command->name, (int)strcspn(command->operands, " "),
           command->operands);
    printf("    ['%s --help']=''\n", command->name);
    for (size_t i = 0; i < option_row_count; i++) {
        const struct option_row *row = &option_rows[i];
        if (!(row->commands & command->bit))
            continue;
        const char *value = row->type == OPTION_FLAG ? "" : value_of(row);
        printf("    ['%s --%s']='%s'\n", command->name, row->name, value);
        if (row->letter)
            printf("    ['%s -%c']='%s'\n", command->name, row->letter, value);
    }
}

void completion_print(void)
{
    fwrite(script, 1, sizeof script, stdout);
    puts("\ndeclare -gA _rankfarm_table=(");
    for (size_t i = 0; i < command_count; i++)
        if (commands[i].summary)
            print_command(&commands[i]);
    puts(")");
}
