#ifndef RUNDIR_TASKLIST_H
#define RUNDIR_TASKLIST_H

/* The input of a run, typed and in order: a row for each task, or for each set of repetitions. */

#include "base/error.h"
#include "base/hash.h"

enum { TASKLIST_HEADER = 1, TASKLIST_ROWS = 2 }; /* kinds of block */

/* What each row's fields are. */
struct layout {
    size_t field_count;
    const char *const *names;
    size_t shown;         /* this many leading fields are scalars that results.csv repeats */
    const size_t *labels; /* text scalars that name the task; with none, its row number does */
    size_t label_count;
    bool positional; /* a row's identity is its position */
};

struct row {
    struct hash identity;
    struct bytes fields; /* values of wire/value.h, one after another */
};

/* Writes to `fd`, which stays the caller's; `name` is for messages and must outlive the writer. */
struct tasklist_writer {
    int fd;
    const char *name;
    int cause;
    bool positional;
    uint64_t rows;
    uint64_t block_rows;
    struct buffer header;
    struct buffer block;
};

void tasklist_begin(struct tasklist_writer *writer, int fd, const char *name,
                    const struct layout *layout);
void tasklist_add(struct tasklist_writer *writer, const struct row *row);

/* Reports any failure since the beginning, and frees the writer's memory. */
bool tasklist_end(struct tasklist_writer *writer, struct error *error);

struct tasklist;

struct tasklist *tasklist_open(const char *path, struct error *error);

/* A second reader of the same file, for another thread. */
struct tasklist *tasklist_duplicate(const struct tasklist *list, struct error *error);

void tasklist_close(struct tasklist *list);

const struct layout *tasklist_layout(const struct tasklist *list);
uint64_t tasklist_rows(const struct tasklist *list);

/* Any row, counted from 0; quickest in order. It is valid until the next call. */
bool tasklist_row(struct tasklist *list, uint64_t index, struct row *row, struct error *error);

/* Differs if the row's identity or its input does. A result belongs to a fingerprint. */
struct hash tasklist_fingerprint(const struct tasklist *list, const struct row *row);

/* Appends the task's name, as in the `task` column. */
void tasklist_label(const struct tasklist *list, uint64_t index, const struct row *row,
                    struct buffer *into);

#endif
