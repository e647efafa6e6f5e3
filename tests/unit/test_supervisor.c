/* The supervisor's races, staged with scripted_guest.c. A task's id is its place in the list. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cmocka.h>

#include "base/clock.h"
#include "base/file.h"
#include "engine/supervisor/supervisor.h"

enum { MOST_TASKS = 64 };

struct fate {
    unsigned times; /* that it came back, in any way */
    enum record_kind way;
    enum task_status status;
    unsigned attempts;
    char words[200]; /* its message, or else its value */
    char output[400];
};

static struct supervisor *supervisor;
static struct path folder;
static struct seen {
    struct fate fates[MOST_TASKS];
    unsigned given;
    unsigned back;
    uint64_t question;
    unsigned reminders;
    struct error failure;
} seen;

static struct fate *come_back(uint64_t id, enum record_kind way)
{
    assert_true(id < seen.given);
    assert_int_equal(++seen.fates[id].times, 1);
    seen.fates[id].way = way;
    seen.back++;
    return &seen.fates[id];
}

static void append(char *text, size_t size, struct bytes more)
{
    if (more.size > 0)
        snprintf(text + strlen(text), size - strlen(text), "%.*s", BYTES_ARGS(more));
}

static void see(const struct record *record)
{
    struct cursor body = cursor_on(record->body);
    const uint64_t number = cursor_count(&body);
    struct outcome outcome;
    struct question question;
    if (record->kind == RECORD_RESULT) {
        struct fate *fate = come_back(number, RECORD_RESULT);
        assert_true(outcome_read(&body, &outcome));
        fate->status = outcome.status;
        fate->attempts = outcome.attempts;
        append(fate->words, sizeof fate->words, outcome.message);
        append(fate->words, sizeof fate->words, outcome.value);
    } else if (record->kind == RECORD_CANCELLED) {
        come_back(number, RECORD_CANCELLED);
    } else if (record->kind == RECORD_RETURNED) {
        for (struct task task; body.left > 0 && task_read(&body, &task);)
            come_back(task.id, RECORD_RETURNED);
    } else if (record->kind == RECORD_OUTPUT && number < MOST_TASKS) {
        struct fate *fate = &seen.fates[number];
        append(fate->output, sizeof fate->output, cursor_take(&body, body.left));
    } else if (record->kind == RECORD_FAILED) {
        error_set(&seen.failure, "%.*s", BYTES_ARGS(record->body));
    } else if (record->kind == RECORD_QUESTION || record->kind == RECORD_NOTE) {
        assert_true(question_read(record->body, &question));
        seen.reminders += question.topic == TOPIC_SLOW_START;
        if (question.topic == TOPIC_RESTORE)
            supervisor_answer(supervisor, question.serial, (struct bytes){0});
        else if (question.serial != 0)
            seen.question = question.serial;
    }
}

static void step(void)
{
    struct buffer report = {0};
    supervisor_wait(supervisor, 0.002, NULL);
    supervisor_step(supervisor);
    supervisor_take_report(supervisor, &report);
    struct cursor cursor = cursor_on(buffer_bytes(&report));
    for (struct record record; record_read(&cursor, &record);)
        see(&record);
    assert_false(cursor.bad);
    buffer_free(&report);
}

#define STEP_UNTIL(condition)                                                                      \
    for (const double deadline = clock_seconds() + 60; !(condition); step())                       \
    assert_true(clock_seconds() < deadline)

static void step_for(double seconds)
{
    const double end = clock_seconds() + seconds;
    STEP_UNTIL(clock_seconds() > end);
}

static bool exists(const char *name)
{
    return access(name, F_OK) == 0;
}

static void touch(const char *name)
{
    assert_true(file_replace(name, (struct bytes){0}, &(struct error){""}));
}

static void begin(struct rules rules, const char *setup)
{
    seen = (struct seen){0};
    supervisor_begin(supervisor, &rules, bytes_of(setup));
}

static void give_list(const char *const *scripts)
{
    struct buffer batch = {0};
    uint64_t count = 0;
    for (; scripts[count]; count++)
        task_put(&batch, &(struct task){seen.given++, .fields = bytes_of(scripts[count])});
    supervisor_add(supervisor, &batch, count);
}

#define GIVE(...) give_list((const char *[]){__VA_ARGS__, NULL})

static void finish(void)
{
    STEP_UNTIL(seen.back == seen.given || seen.failure.text[0]);
    assert_string_equal(seen.failure.text, "");
}

/* A letter for each task: its status or else how it came back, and then its attempts. */
static void expect(const char *fates)
{
    char text[4 * MOST_TASKS] = "";
    finish();
    for (const struct fate *fate = seen.fates; fate < seen.fates + seen.given; fate++) {
        char *end = text + strlen(text);
        const char *gap = fate > seen.fates ? " " : "";
        if (fate->way == RECORD_RESULT)
            sprintf(end, "%s%c%u", gap, task_status_name(fate->status)[0], fate->attempts);
        else
            sprintf(end, "%s%c", gap, fate->way == RECORD_CANCELLED ? 'X' : 'R');
    }
    assert_string_equal(text, fates);
}

static void expect_words(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" is not in \"%s\"", part, text);
}

static int set_up(void **state)
{
    (void)state;
    folder = path_join(path_temporary(), "test-supervisor-XXXXXX");
    if (!mkdtemp(folder.text) || chdir(folder.text) != 0)
        return -1;
    supervisor = supervisor_new(&(struct supervisor_options){"scripted-guest", 1, DETACHED});
    return supervisor ? 0 : -1;
}

static int tear_down(void **state)
{
    (void)state;
    supervisor_free(supervisor);
    file_remove_tree(folder.text);
    return chdir("/");
}

static void a_death_costs_its_task_and_keeps_the_results_before_it(void **state)
{
    (void)state;
    begin((struct rules){.retries = 1}, "");
    GIVE("", "print:bye die", "", "once die", "exit");
    GIVE("half die", "print:hello");
    expect("o1 c2 o1 o2 c2 c2 o1");
    expect_words(seen.fates[1].words, "SIGABRT");
    expect_words(seen.fates[1].output, "bye\n");
    expect_words(seen.fates[4].words, "exited with status 0");
    assert_string_equal(seen.fates[6].output, "hello\n");
}

/* Stands in for the C library's. The supervisor loses its CPU just after it has read "slowly". */
ssize_t read(int fd, void *buf, size_t nbytes)
{
    const ssize_t size = syscall(SYS_read, fd, buf, nbytes);
    if (size == 6 && memcmp(buf, "slowly", 6) == 0) {
        touch("read");
        clock_sleep(0.1);
    }
    return size;
}

/* What read() becomes under _FORTIFY_SOURCE. */
ssize_t checked_read(int fd, void *buf, size_t nbytes, size_t room) __asm__("__read_chk");
ssize_t checked_read(int fd, void *buf, size_t nbytes, size_t room)
{
    assert_true(nbytes <= room);
    return read(fd, buf, nbytes);
}

static void a_line_stays_whole_and_with_its_task_when_the_supervisor_is_held_up(void **state)
{
    (void)state;
    begin((struct rules){0}, "");
    GIVE("print:slowly await:read print:!", "print:next");
    STEP_UNTIL(exists("read"));
    clock_sleep(0.1);
    expect("o1 o1");
    assert_string_equal(seen.fates[0].output, "slowly!\n");
    assert_string_equal(seen.fates[1].output, "next\n");
}

static void a_death_between_tasks_costs_none(void **state)
{
    (void)state;
    begin((struct rules){0}, "");
    GIVE("finish die", "", "finish exit", "finish die", "");
    expect("o1 o1 o1 o1 o1");
}

/* The supervisor sees task 0 pass its limit, but task 1 is running when the kill arrives. */
static void a_timeout_that_comes_too_late_spares_the_next_task(void **state)
{
    (void)state;
    begin((struct rules){.timeout = 0.5}, "");
    GIVE("", "once pose:0 stall", "stall", "");
    expect("o1 o1 t1 o1");
}

static void time_in_which_the_supervisor_did_not_run_is_no_timeout(void **state)
{
    (void)state;
    begin((struct rules){.timeout = 1}, "");
    GIVE("touch:begun await:go");
    STEP_UNTIL(exists("begun"));
    step();
    clock_sleep(1.1);
    step();
    touch("go");
    expect("o1");
}

static void waiting_for_an_answer_is_no_timeout_and_a_stale_answer_is_dropped(void **state)
{
    (void)state;
    begin((struct rules){.timeout = 0.5}, "");
    GIVE("ask");
    STEP_UNTIL(seen.question != 0);
    step_for(0.6);
    supervisor_answer(supervisor, seen.question + 1, bytes_of("stale"));
    supervisor_answer(supervisor, seen.question, bytes_of("right"));
    expect("o1");
    assert_string_equal(seen.fates[0].words, "right");
}

static void nonsense_in_the_channel_fails_the_task_that_wrote_it(void **state)
{
    (void)state;
    static const char *const faults[] = {"smash:head",   "smash:tail", "smash:claims", "smash:ring",
                                         "smash:fields", "forge:0",    "forge:99"};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        begin((struct rules){0}, "");
        GIVE("", "", faults[i], "", "");
        expect("o1 o1 c1 o1 o1");
        expect_words(seen.fates[2].words, "overwrote the memory");
        supervisor_end(supervisor);
    }
}

static void an_interpreter_that_hangs_between_tasks_or_at_its_exit_is_replaced(void **state)
{
    (void)state;
    supervisor_set_patience(supervisor, 0.5);
    begin((struct rules){.recycle = 2}, "linger");
    GIVE("finish stall", "", "", "", "");
    expect("o1 o1 o1 o1 o1");
}

static void a_slow_start_is_reported_and_its_tasks_can_be_taken_back(void **state)
{
    (void)state;
    supervisor_set_patience(supervisor, 0.1);
    begin((struct rules){.timeout = 0.1}, "stall");
    GIVE("");
    STEP_UNTIL(seen.reminders == 2);
    supervisor_recall(supervisor, 1);
    expect("R");
}

static void a_start_that_always_fails_is_the_fault_of_the_job(void **state)
{
    (void)state;
    begin((struct rules){0}, "once die");
    GIVE("");
    expect("o1");
    const char *const cases[][2] = {{"print:why die", "after printing:\nwhy"},
                                    {"refuse", "refused as told"}};
    for (size_t i = 0; i < 2; i++) {
        supervisor_end(supervisor);
        begin((struct rules){0}, cases[i][0]);
        GIVE("");
        STEP_UNTIL(seen.failure.text[0]);
        expect_words(seen.failure.text, cases[i][1]);
        assert_int_equal(seen.back, 0);
    }
}

static void memory_counts_only_against_the_job_that_filled_it(void **state)
{
    (void)state;
    begin((struct rules){0}, "");
    GIVE("grow");
    expect("o1");
    supervisor_end(supervisor);
    begin((struct rules){.memory = 100 << 20}, "");
    GIVE("await:go");
    step_for(0.2);
    touch("go");
    expect("o1");
    GIVE("grow", "");
    expect("o1 c2 o1");
    expect_words(seen.fates[1].words, "memory limit");
}

static void memory_that_earlier_tasks_left_fails_no_task(void **state)
{
    (void)state;
    begin((struct rules){.memory = 350 << 20}, "");
    GIVE("grow", "grow", "");
    expect("o1 o2 o1");
}

static void a_new_checkpoint_starts_the_retries_again(void **state)
{
    (void)state;
    begin((struct rules){.retries = 1}, "");
    GIVE("count die", "die", "count die");
    expect("o3 c2 o3");
}

static void a_cancel_ends_only_its_own_task(void **state)
{
    (void)state;
    begin((struct rules){0}, "");
    GIVE("", "touch:begun stall", "", "die", "");
    STEP_UNTIL(exists("begun"));
    supervisor_cancel(supervisor, 0);
    supervisor_cancel(supervisor, 3);
    supervisor_cancel(supervisor, 1);
    expect("o1 X o1 X o1");
}

static void a_halt_keeps_finished_results_and_blames_nobody(void **state)
{
    (void)state;
    begin((struct rules){0}, "await:go");
    GIVE("", "", "touch:begun stall", "");
    step();
    touch("go");
    while (!exists("begun"))
        clock_sleep(0.001);
    supervisor_halt(supervisor);
    step_for(0.05);
    assert_int_equal(seen.back, 2);
    assert_int_equal(seen.fates[1].status, TASK_OK);
}

static void run_random_job(unsigned seed)
{
    static const char *const innocent[] = {"", "nap", "print:text", "finish die"};
    static const char *const guilty[] = {"die", "nap exit", "half die", "smash:ring"};
    bool is_guilty[MOST_TASKS] = {0}, is_cancelled[MOST_TASKS] = {0};
    begin((struct rules){.recycle = rand_r(&seed) % 4 * 3}, "");
    for (const double end = clock_seconds() + 60; seen.back < MOST_TASKS; step()) {
        assert_true(clock_seconds() < end);
        if (seen.given < MOST_TASKS && supervisor_batches(supervisor) < 2) {
            const char *scripts[9] = {0};
            for (unsigned i = 0; i < 8; i++) {
                is_guilty[seen.given + i] = rand_r(&seed) % 8 == 0;
                scripts[i] = (is_guilty[seen.given + i] ? guilty : innocent)[rand_r(&seed) % 4];
            }
            give_list(scripts);
        }
        const unsigned chance = rand_r(&seed) % 16, task = seen.given - 1 - rand_r(&seed) % 8;
        if (chance == 0)
            supervisor_recall(supervisor, 3);
        if (chance == 1) {
            is_cancelled[task] = true;
            supervisor_cancel(supervisor, task);
        }
    }
    for (unsigned id = 0; id < MOST_TASKS; id++) {
        const struct fate *fate = &seen.fates[id];
        assert_true(fate->way != RECORD_CANCELLED || is_cancelled[id]);
        if (fate->way == RECORD_RESULT)
            assert_int_equal(fate->status, is_guilty[id] ? TASK_CRASH : TASK_OK);
    }
    supervisor_end(supervisor);
}

static void among_random_faults_recalls_and_cancels_only_the_guilty_fail(void **state)
{
    (void)state;
    for (unsigned seed = 1; seed <= 6; seed++)
        run_random_job(seed);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_death_costs_its_task_and_keeps_the_results_before_it),
        TEST(a_line_stays_whole_and_with_its_task_when_the_supervisor_is_held_up),
        TEST(a_death_between_tasks_costs_none),
        TEST(a_timeout_that_comes_too_late_spares_the_next_task),
        TEST(time_in_which_the_supervisor_did_not_run_is_no_timeout),
        TEST(waiting_for_an_answer_is_no_timeout_and_a_stale_answer_is_dropped),
        TEST(nonsense_in_the_channel_fails_the_task_that_wrote_it),
        TEST(an_interpreter_that_hangs_between_tasks_or_at_its_exit_is_replaced),
        TEST(a_slow_start_is_reported_and_its_tasks_can_be_taken_back),
        TEST(a_start_that_always_fails_is_the_fault_of_the_job),
        TEST(memory_counts_only_against_the_job_that_filled_it),
        TEST(memory_that_earlier_tasks_left_fails_no_task),
        TEST(a_new_checkpoint_starts_the_retries_again),
        TEST(a_cancel_ends_only_its_own_task),
        TEST(a_halt_keeps_finished_results_and_blames_nobody),
        TEST(among_random_faults_recalls_and_cancels_only_the_guilty_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
