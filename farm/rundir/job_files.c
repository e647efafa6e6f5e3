#include "rundir/job_files.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "rundir/files.h"

enum { DIGITS = sizeof(struct job_name) - 1 };

struct job_name job_name(uint64_t job)
{
    struct job_name name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64, job);
    return name;
}

struct path job_file(const char *folder, uint64_t job, const char *ending)
{
    char name[NAME_MAX];
    snprintf(name, sizeof name, FILE_JOBS "/%s%s", job_name(job).text, ending);
    return path_join(folder, name);
}

uint64_t job_of_file(const char *name, const char *ending)
{
    const bool matches =
        strspn(name, "0123456789abcdef") == DIGITS && strcmp(name + DIGITS, ending) == 0;
    return matches ? strtoull(name, NULL, 16) : 0;
}

bool job_files_list(const char *folder, struct buffer *names, struct error *error)
{
    return file_list(path_join(folder, FILE_JOBS).text, names, error);
}

bool job_files_remove(const char *folder, const char *ending, struct error *error)
{
    struct buffer names = {0};
    bool ok = job_files_list(folder, &names, error);
    for (const char *name = NULL; ok && (name = file_next_name(&names, name));)
        ok = !job_of_file(name, ending) || file_remove_all(path_join(folder, FILE_JOBS).text,
                                                           (const char *[]){name, NULL}, error);
    buffer_free(&names);
    return ok;
}
