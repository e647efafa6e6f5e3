#ifndef TESTS_LIBRARY_EXPECT_H
#define TESTS_LIBRARY_EXPECT_H

/* These programs use only the installed library, and print nothing unless a test fails. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <rankfarm.h>

static rankfarm_error error;

#define EXPECT(truth) expect(truth, #truth, __FILE__, __LINE__)

static inline void expect(bool truth, const char *text, const char *file, int line)
{
    if (truth)
        return;
    fprintf(stderr, "%s line %d: %s is false; the last error: %s\n", file, line, text, error.text);
    exit(1);
}

static inline bool has(rankfarm_bytes bytes, const char *text)
{
    return bytes.size > 0 && memmem(bytes.data, bytes.size, text, strlen(text));
}

static inline bool error_has(const char *text)
{
    return strstr(error.text, text) != NULL;
}

static inline double number_of(rankfarm_bytes value)
{
    double number = 0;
    EXPECT(rankfarm_value_doubles(value, &number, 1) == 1);
    return number;
}

struct signals {
    void (*handlers[NSIG])(int);
    bool blocked[NSIG];
};

static inline struct signals signals_now(void)
{
    struct signals signals = {0};
    sigset_t mask;
    sigprocmask(SIG_BLOCK, NULL, &mask);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        signals.handlers[number] = action.sa_handler;
        signals.blocked[number] = sigismember(&mask, number) == 1;
    }
    return signals;
}

static inline void expect_signals(const struct signals *before)
{
    const struct signals now = signals_now();
    for (int number = 1; number < NSIG; number++)
        EXPECT(now.handlers[number] == before->handlers[number] &&
               now.blocked[number] == before->blocked[number]);
}

struct test {
    const char *name;
    void (*run)(void);
};

/* The list ends with an empty test. */
static inline void run_test(const struct test *tests, const char *name)
{
    const struct signals before = signals_now();
    while (tests->name && strcmp(tests->name, name) != 0)
        tests++;
    EXPECT(tests->run != NULL);
    tests->run();
    expect_signals(&before);
}

#endif
