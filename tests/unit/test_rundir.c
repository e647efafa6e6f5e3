#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#include "rundir/blocks.h"
#include "rundir/files.h"
#include "rundir/ledger.h"
#include "wire/value.h"

static struct path folder;
static struct error error;

static int make_folder(void **state)
{
    (void)state;
    folder = path_join(path_temporary(), "test-store-XXXXXX");
    return mkdtemp(folder.text) ? 0 : -1;
}

static int remove_folder(void **state)
{
    (void)state;
    file_remove_tree(folder.text);
    return 0;
}

/* Row i is named names[i] and holds inputs[i]. */
static void write_rows(const int *names, const double *inputs, size_t count)
{
    static const char *const fields[] = {"x"};
    const int fd =
        open(path_join(folder.text, FILE_TASKS).text, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    struct tasklist_writer writer;
    struct buffer input = {0};
    tasklist_begin(&writer, fd, "tasks", &(struct layout){1, fields, .shown = 1});
    for (size_t i = 0; i < count; i++) {
        input.size = 0;
        value_begin(&input, VALUE_DOUBLE, 1, false);
        put_double(&input, inputs ? inputs[i] : (double)i);
        const struct hash identity = {names ? (uint64_t)names[i] : i, 7};
        tasklist_add(&writer, &(struct row){identity, buffer_bytes(&input)});
    }
    assert_true(tasklist_end(&writer, &error));
    buffer_free(&input);
    close(fd);
}

static struct ledger *open_ledger(uint64_t reps)
{
    struct ledger *ledger = ledger_open(folder.text, reps, &error);
    assert_non_null(ledger);
    return ledger;
}

/* Each pending task returns `size` bytes of its own number, in a block of its own. */
static void run_pending(uint64_t reps, size_t size, uint64_t *block_ends)
{
    struct ledger *ledger = open_ledger(reps);
    uint8_t *value = malloc(size);
    struct row row;
    ledger->stamp.job = 1;
    assert_true(ledger_begin_round(ledger, &(struct round){1, 1, ledger->tasks}, &error));
    for (uint64_t task = 0; task < ledger->tasks; task++) {
        if (ledger_status(ledger, task) != TASK_PENDING)
            continue;
        memset(value, (int)task, size);
        assert_true(ledger_take(ledger, task, &row, &error));
        assert_true(ledger_record(ledger, task, 0, 0,
                                  &(struct outcome){TASK_OK, 1, .value = {value, size}}, &error));
        assert_true(ledger_flush(ledger, &error));
        if (block_ends)
            block_ends[task] = ledger->journal.size;
    }
    free(value);
    ledger_close(ledger);
}

static void assert_value(struct ledger *ledger, uint64_t task, int expected, size_t size)
{
    struct entry entry;
    assert_int_equal(ledger_status(ledger, task), TASK_OK);
    assert_true(ledger_entry(ledger, task, &entry, &error));
    assert_int_equal(entry.outcome.value.size, size);
    assert_int_equal(entry.outcome.value.data[0], (uint8_t)expected);
    assert_int_equal(entry.outcome.value.data[size - 1], (uint8_t)expected);
}

static void set_journal(struct bytes content)
{
    file_remove_tree(path_join(folder.text, FILE_JOBS).text);
    FILE *file = fopen(path_join(folder.text, FILE_JOURNAL).text, "wb");
    assert_int_equal(fwrite(content.data, 1, content.size, file), content.size);
    fclose(file);
}

static struct buffer five_results(uint64_t ends[5])
{
    struct buffer journal = {0};
    write_rows(NULL, NULL, 5);
    run_pending(1, 9, ends);
    assert_true(file_read(path_join(folder.text, FILE_JOURNAL).text, &journal, &error));
    return journal;
}

static void assert_resumes(void)
{
    run_pending(1, 9, NULL);
    struct ledger *ledger = open_ledger(1);
    for (int task = 0; task < 5; task++)
        assert_value(ledger, (uint64_t)task, task, 9);
    ledger_close(ledger);
}

static void a_journal_cut_at_any_byte_keeps_its_whole_records(void **state)
{
    (void)state;
    uint64_t ends[5];
    struct buffer journal = five_results(ends);
    for (size_t size = 0; size <= journal.size; size++) {
        set_journal((struct bytes){journal.data, size});
        struct ledger *ledger = open_ledger(1);
        for (uint64_t task = 0; task < 5; task++)
            assert_int_equal(ledger_status(ledger, task),
                             ends[task] <= size ? TASK_OK : TASK_PENDING);
        assert_int_equal(ledger->damaged_bytes, 0);
        assert_int_equal(ledger_has_results(folder.text), size >= ends[0]);
        ledger_close(ledger);
        assert_resumes();
    }
    buffer_free(&journal);
}

static void damage_to_any_byte_is_reported_and_costs_one_block(void **state)
{
    (void)state;
    uint64_t ends[5];
    struct buffer journal = five_results(ends);
    const uint64_t block = ends[1] - ends[0];
    for (size_t at = 0; at < journal.size; at++) {
        journal.data[at] ^= 0x10;
        set_journal(buffer_bytes(&journal));
        journal.data[at] ^= 0x10;
        struct ledger *ledger = open_ledger(1);
        for (uint64_t task = 0; task < 5; task++)
            assert_int_equal(ledger_status(ledger, task),
                             at < ends[task] && at >= ends[task] - block ? TASK_PENDING : TASK_OK);
        assert_true(ledger->damaged_bytes > 0 && ledger->first_damage <= at);
        ledger_close(ledger);
        assert_resumes();
    }
    buffer_free(&journal);
}

static void results_follow_identity_and_input_not_position(void **state)
{
    (void)state;
    write_rows((int[]){1, 2, 3, 4}, (double[]){10, 20, 30, 40}, 4);
    run_pending(2, 3, NULL);
    write_rows((int[]){9, 4, 2, 1}, (double[]){10, 40, 21, 10}, 4);
    struct ledger *ledger = open_ledger(3);
    assert_int_equal(ledger->counts[TASK_OK], 4);
    assert_int_equal(ledger->counts[TASK_PENDING], 8);
    assert_value(ledger, 3, 6, 3);
    assert_value(ledger, 4, 7, 3);
    assert_value(ledger, 9, 0, 3);
    assert_value(ledger, 10, 1, 3);
    ledger_close(ledger);
}

static void entries_of_any_size_are_found_in_any_order(void **state)
{
    (void)state;
    for (size_t size = 1; size < 400000; size = size * 5 + 2) {
        set_journal(bytes_of(""));
        write_rows(NULL, NULL, 60);
        run_pending(1, size, NULL);
        struct ledger *ledger = open_ledger(1);
        for (int i = 0; i < 60; i++)
            assert_value(ledger, (uint64_t)(i * 37 % 60), i * 37 % 60, size);
        ledger_close(ledger);
    }
}

static void rows_are_found_in_any_order(void **state)
{
    (void)state;
    enum { ROWS = 20011 };
    write_rows(NULL, NULL, ROWS);
    struct ledger *ledger = open_ledger(1);
    for (uint64_t i = 0; i < 3000; i++) {
        const uint64_t index = i % 3 == 2 ? (i - 1) * 7919 % ROWS : i * 7919 % ROWS;
        struct row row;
        assert_true(tasklist_row(ledger->list, index, &row, &error));
        assert_int_equal(row.identity.low, index);
    }
    ledger_close(ledger);
}

static void a_cut_task_list_is_an_error(void **state)
{
    (void)state;
    write_rows(NULL, NULL, 5000);
    assert_int_equal(truncate(path_join(folder.text, FILE_TASKS).text, 50000), 0);
    struct ledger *ledger = open_ledger(1);
    struct row row;
    assert_false(tasklist_row(ledger->list, 4999, &row, &error));
    assert_non_null(strstr(error.text, "tasks is damaged"));
    ledger_close(ledger);
}

static struct ledger *open_job(uint64_t run, uint64_t round, uint64_t job)
{
    struct ledger *ledger =
        ledger_open_run(folder.text, path_join(folder.text, FILE_TASKS).text, run, 1, &error);
    assert_non_null(ledger);
    ledger->stamp = (struct job_stamp){run, round, job, .joined = job % 10 > 1};
    return ledger;
}

static struct ledger *begin_job(uint64_t run, uint64_t round, uint64_t job)
{
    struct ledger *ledger = open_job(run, round, job);
    assert_true(ledger_begin_round(ledger, &(struct round){1, 2, ledger->tasks}, &error));
    return ledger;
}

/* The value is the job's id. */
static void record(struct ledger *ledger, uint64_t task, enum task_status status)
{
    struct row row;
    const uint8_t value = (uint8_t)ledger->stamp.job;
    assert_true(ledger_take(ledger, task, &row, &error));
    assert_true(ledger_record(ledger, task, 0, 0,
                              &(struct outcome){status, 1, .value = {&value, 1}}, &error));
    assert_true(ledger_flush(ledger, &error));
}

static void assert_ran_by(struct ledger *ledger, uint64_t task, int job)
{
    assert_value(ledger, task, job, 1);
    assert_int_equal(ledger->jobs[ledger_job_of(ledger, task)].stamp.job, job);
}

static void all_jobs_choose_the_same_entries(void **state)
{
    (void)state;
    write_rows(NULL, NULL, 4);
    struct ledger *jobs[] = {begin_job(7, 1, 1), begin_job(7, 1, 2), begin_job(8, 1, 3), NULL};
    record(jobs[1], 0, TASK_OK);
    record(jobs[0], 0, TASK_OK);
    record(jobs[0], 1, TASK_OK);
    record(jobs[1], 1, TASK_CRASH);
    record(jobs[2], 2, TASK_OK); /* of a run that was discarded */
    ledger_record_start(jobs[1], 3, 40, 5);
    assert_true(ledger_end_round(jobs[1], true, &error));
    ledger_close(jobs[2]);
    jobs[2] = open_job(7, 0, 0);
    assert_int_equal(jobs[2]->rounds, 1);
    assert_int_equal(jobs[2]->round.workers, 4);
    const struct interpreter_start *start = (const struct interpreter_start *)jobs[2]->starts.data;
    assert_true(start->rank == 3 && start->started == 40 && start->nanoseconds == 5);
    assert_true(jobs[2]->jobs[start->job].stopped);
    for (struct ledger **job = jobs; *job; job++) {
        assert_true(ledger_refresh(*job, &error));
        assert_ran_by(*job, 0, 2);
        assert_ran_by(*job, 1, 1);
        assert_int_equal((*job)->counts[TASK_PENDING], 2);
        ledger_close(*job);
    }
}

static void a_job_of_an_earlier_round_cannot_undo_a_drop(void **state)
{
    (void)state;
    write_rows(NULL, NULL, 3);
    struct ledger *late = begin_job(7, 1, 1);
    record(late, 0, TASK_OK);
    record(late, 2, TASK_OK);
    struct ledger *ledger = open_job(7, 2, 11);
    assert_true(ledger_drop(ledger, (uint32_t[]){0, 1}, 2, &error));
    assert_true(ledger_begin_round(ledger, &(struct round){1, 1, 2}, &error));
    record(ledger, 0, TASK_OK);
    ledger_close(ledger);
    record(late, 0, TASK_OK);
    record(late, 1, TASK_OK);
    ledger_close(late);
    ledger = open_job(7, 0, 0);
    assert_ran_by(ledger, 0, 11);
    assert_int_equal(ledger_status(ledger, 1), TASK_PENDING);
    assert_ran_by(ledger, 2, 1);
    ledger_close(ledger);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_folder, remove_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_journal_cut_at_any_byte_keeps_its_whole_records),
        TEST(damage_to_any_byte_is_reported_and_costs_one_block),
        TEST(results_follow_identity_and_input_not_position),
        TEST(entries_of_any_size_are_found_in_any_order),
        TEST(rows_are_found_in_any_order),
        TEST(a_cut_task_list_is_an_error),
        TEST(all_jobs_choose_the_same_entries),
        TEST(a_job_of_an_earlier_round_cannot_undo_a_drop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
