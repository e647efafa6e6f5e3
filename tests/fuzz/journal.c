/* Reads any bytes as a run directory's task list and journal. The input is cut into pieces, each
 * a selector, a size and a body. Most get a true checksum, or nothing would be read past that. */

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "rundir/blocks.h"
#include "rundir/files.h"
#include "rundir/ledger.h"
#include "wire/value.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { IN_TASKS = 8, UNFRAMED = 16, MATCHING = 32, MOST_ROWS = 1000 };

static struct path folder;

static void remove_folder(void)
{
    file_remove_tree(folder.text);
}

static void save(const char *name, struct buffer *content)
{
    FILE *file = fopen(path_join(folder.text, name).text, "wb");
    if (!file || (content->size > 0 && fwrite(content->data, content->size, 1, file) != 1))
        abort();
    fclose(file);
    buffer_free(content);
}

static void add_block(struct buffer *file, uint32_t kind, struct bytes first, struct bytes second)
{
    block_put_head(file, kind, first, second);
    buffer_add_bytes(file, first);
    buffer_add_bytes(file, second);
}

/* An entry that begins with the first row's fingerprint, which a fuzzer would never guess. */
static void add_matching(struct buffer *journal, struct bytes rest)
{
    struct error error;
    struct row row;
    struct buffer head = {0};
    struct tasklist *list = tasklist_open(path_join(folder.text, FILE_TASKS).text, &error);
    if (list && tasklist_row(list, 0, &row, &error)) {
        put_count(&head, sizeof(struct hash) + rest.size);
        put_hash(&head, tasklist_fingerprint(list, &row));
        add_block(journal, JOURNAL_RESULTS, buffer_bytes(&head), rest);
    }
    buffer_free(&head);
    tasklist_close(list);
}

static void write_file(struct bytes input, bool tasks)
{
    struct buffer file = {0};
    for (struct cursor cursor = cursor_on(input); cursor.left > 0;) {
        const uint8_t selector = cursor_byte(&cursor);
        const struct bytes body = cursor_take(&cursor, cursor_byte(&cursor));
        const uint64_t rows = selector >> 6; /* both kinds of task block begin with a count */
        if (((selector & IN_TASKS) != 0) != tasks)
            continue;
        if (selector & UNFRAMED)
            buffer_add_bytes(&file, body);
        else if (!tasks && selector & MATCHING)
            add_matching(&file, body);
        else
            add_block(&file, (selector & 7U) + (tasks ? 0 : 2),
                      (struct bytes){(const uint8_t *)&rows, tasks ? sizeof rows : 0}, body);
    }
    save(tasks ? FILE_TASKS : FILE_JOURNAL, &file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!folder.text[0]) {
        folder = path_join(path_temporary(), "fuzz-journal-XXXXXX");
        if (!mkdtemp(folder.text))
            abort();
        atexit(remove_folder);
    }
    write_file((struct bytes){data, size}, true);
    write_file((struct bytes){data, size}, false);

    struct error error;
    struct buffer label = {0};
    struct ledger *ledger = ledger_open(folder.text, 2, &error);
    for (uint64_t task = 0; ledger && task < ledger->tasks && task < MOST_ROWS; task++) {
        struct entry entry;
        struct row row;
        if (tasklist_row(ledger->list, task / 2, &row, &error))
            tasklist_label(ledger->list, task / 2, &row, &label);
        if (ledger_status(ledger, task) == TASK_PENDING)
            continue;
        if (!ledger_entry(ledger, task, &entry, &error) ||
            entry.outcome.status != ledger_status(ledger, task) ||
            ledger_job_of(ledger, task) >= ledger->job_count)
            abort();
        buffer_add_text(&label, ledger_host(ledger, entry.host));
    }
    buffer_free(&label);
    ledger_close(ledger);
    return 0;
}
