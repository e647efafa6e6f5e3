#include "rundir/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "rundir/files.h"
#include "rundir/job_files.h"
#include "rundir/manifest.h"

static bool make(struct folder *folder, struct error *error)
{
    struct path parent;
    snprintf(parent.text, sizeof parent.text, "%s", folder->path);
    for (char *slash = parent.text; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (slash[1 + strspn(slash + 1, "/")])
            mkdir(parent.text, 0777);
        *slash = '/';
    }
    folder->made = mkdir(folder->path, 0777) == 0;
    return folder->made || errno == EEXIST || error_system(error, "cannot make %s", folder->path);
}

/* NFS keeps a file that is open somewhere under a name of its own when it is removed. */
static bool is_early_draft(const char *name)
{
    return fnmatch(FILE_MANIFEST ".*tmp", name, 0) == 0 ||
           fnmatch(FILE_TASKS ".*tmp", name, 0) == 0 || fnmatch(".nfs*", name, 0) == 0;
}

/* A run that was killed as it began leaves its claim, and perhaps drafts, but no manifest. */
static bool is_vacant(const struct folder *folder, struct notice *why)
{
    DIR *listing = opendir(folder->path);
    if (!listing)
        return error_system(&why->words, "cannot use %s as the run directory", folder->path);
    bool vacant = true;
    for (const struct dirent *entry; vacant && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        vacant = strcmp(name, ".") == 0 || strcmp(name, "..") == 0 ||
                 strcmp(name, FILE_CLAIM) == 0 || is_early_draft(name);
    }
    closedir(listing);
    return vacant || folder_has_manifest(folder) || notice_refuse(why, NOTICE_FOREIGN_FILES);
}

bool folder_has_manifest(const struct folder *folder)
{
    return access(path_join(folder->path, FILE_MANIFEST).text, F_OK) == 0;
}

static bool is_ours(const struct folder *folder, struct notice *why)
{
    if (!folder_has_manifest(folder))
        return is_vacant(folder, why);
    json_t *manifest = manifest_read(folder->path, &why->words);
    json_decref(manifest);
    return manifest != NULL;
}

bool folder_make(struct folder *folder, struct notice *why)
{
    return make(folder, &why->words) && is_ours(folder, why);
}

bool folder_discard_results(const struct folder *folder, struct error *error)
{
    static const char *const names[] = {FILE_RESULTS, FILE_PARTIAL, FILE_STATUS,  FILE_REPORT,
                                        FILE_OUTPUT,  FILE_JOURNAL, FILE_RECEIPT, NULL};
    for (const struct job_kind *const *kind = folder->kinds; *kind; kind++)
        if (!file_remove_all(folder->path, (*kind)->files, error))
            return false;
    if (!file_remove_all(folder->path, names, error))
        return false;
    file_remove_tree(path_join(folder->path, FILE_SOURCED).text);
    file_remove_tree(path_join(folder->path, FILE_FETCHED).text);
    file_remove_tree(path_join(folder->path, FILE_CHECKPOINTS).text);
    return job_files_remove(folder->path, JOB_JOURNAL, error) &&
           job_files_remove(folder->path, JOB_LOG, error) &&
           job_files_remove(folder->path, JOB_MERGING, error);
}

/* A job that waits to join may hold a draft of its task list, though not for long. */
static bool is_abandoned(const char *name, const char *path)
{
    struct stat status;
    return draft_is_scratch(name) &&
           (fnmatch(FILE_TASKS ".*", name, 0) != 0 ||
            (stat(path, &status) == 0 && clock_calendar() - (double)status.st_mtime > 3600));
}

void folder_remove_drafts(const struct folder *folder)
{
    struct buffer names = {0};
    file_list(folder->path, &names, &(struct error){""});
    for (const char *name = NULL; (name = file_next_name(&names, name));) {
        const struct path path = path_join(folder->path, name);
        if (is_abandoned(name, path.text))
            unlink(path.text);
    }
    buffer_free(&names);
}

void folder_remove(const struct folder *folder)
{
    static const char *const names[] = {FILE_TASKS, FILE_SETUP, FILE_SCRIPT, FILE_MANIFEST, NULL};
    struct error ignored;
    if (!folder_discard_results(folder, &ignored) ||
        !file_remove_all(folder->path, names, &ignored))
        return;
    file_remove_tree(path_join(folder->path, FILE_SHARED).text);
    rmdir(path_join(folder->path, FILE_JOBS).text);
    rmdir(folder->path);
}
