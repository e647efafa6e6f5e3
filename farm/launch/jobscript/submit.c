#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "launch/jobscript/batch_job.h"
#include "launch/jobscript/batch_system.h"

static bool run(const char *const *command, int input, int output, struct error *error)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    pid_t child;
    errno = posix_spawnp(&child, command[0], &actions, NULL, (char *const *)command, environ);
    const int cause = errno;
    posix_spawn_file_actions_destroy(&actions);
    if (cause == ENOENT)
        return error_set(error,
                         "%s is not on PATH; submit from the cluster's login node, or print the "
                         "script with rankfarm script",
                         command[0]);
    int status;
    if (cause != 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        return error_system(error, "cannot run %s", command[0]);
    return status == 0 ||
           error_set(error, "%s refused the job; rankfarm script shows what it was given",
                     command[0]);
}

/* Sites add lines of their own, so the id is the last one that starts with a digit. */
static void find_id(const char *answer, const struct batch_system *system, struct buffer *id)
{
    const char *before = system->id_after;
    const size_t skipped = strlen(before);
    for (size_t length; *answer; answer += length + (answer[length] == '\n')) {
        length = strcspn(answer, "\n");
        if (strncmp(answer, before, skipped) == 0 && strspn(answer + skipped, "0123456789") > 0) {
            buffer_clear(id);
            buffer_add(id, answer + skipped, strcspn(answer + skipped, system->id_until));
        }
    }
}

bool batch_job_submit(const struct batch_job *job, struct bytes script, struct buffer *id,
                      struct error *error)
{
    const struct batch_system *system = job->system;
    const int input = memfd_create("script", MFD_CLOEXEC);
    const int output = memfd_create("answer", MFD_CLOEXEC);
    bool ok = (input >= 0 && output >= 0 && file_write_all(input, script) &&
               lseek(input, 0, SEEK_SET) == 0) ||
              error_system(error, "cannot hold the job script");
    ok = ok && run(system->submit, input, output, error);
    if (ok) {
        char answer[16384] = {0};
        file_read_at(output, (uint8_t *)answer, sizeof answer - 1, 0);
        find_id(answer, system, id);
        ok = id->size > 0 ||
             error_set(error, "%s took the job, but gave no id: %s", system->submit[0], answer);
    }
    close(input);
    close(output);
    return ok;
}
