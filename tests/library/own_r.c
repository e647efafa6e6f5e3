/* own_r TEST: what rankfarm.h promises of values and of a rank's own R. MPI is never started. */

#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

#include "expect.h"

static rankfarm_r *r;

static void open_r(rankfarm_job job)
{
    rankfarm_r_close(r);
    r = rankfarm_r_open(&job, 0, &error);
    EXPECT(r != NULL);
}

static rankfarm_bytes call(const char *function, const rankfarm_arguments *arguments)
{
    rankfarm_bytes value;
    EXPECT(rankfarm_r_call(r, function, arguments, &value, &error));
    return value;
}

static bool fails(const char *function, const char *message)
{
    rankfarm_bytes value;
    return !rankfarm_r_call(r, function, NULL, &value, &error) && error_has(message) &&
           rankfarm_value_doubles(value, NULL, 0) == -1;
}

static void test_arguments(void)
{
    enum { MANY = 3000000 };
    static double many[MANY];
    rankfarm_arguments *arguments = rankfarm_arguments_new();
    r = rankfarm_r_open(NULL, 0, NULL);
    EXPECT(r && arguments);
    EXPECT(rankfarm_arguments_add_doubles(arguments, (double[]){0.1, -INFINITY}, 2));
    EXPECT(rankfarm_arguments_add_integers(arguments, (int32_t[]){7, -8}, 2));
    EXPECT(rankfarm_arguments_add_matrix(arguments, (double[]){1, 2, 3, 4, 5, 6}, 2, 3));
    EXPECT(!rankfarm_arguments_add_matrix(arguments, NULL, -1, 1));
    EXPECT(rankfarm_arguments_add_text(arguments, "caf\u00e9; quit()"));
    EXPECT(rankfarm_arguments_add_text(arguments, ""));
    EXPECT(rankfarm_arguments_add_doubles(arguments, NULL, 0));
    EXPECT(number_of(call("function(...) identical(list(...), list(c(0.1, -Inf), c(7L, -8L), "
                          "matrix(1:6 + 0, 2), 'caf\\u00e9; quit()', '', numeric()))",
                          arguments)) == 1);

    rankfarm_arguments_clear(arguments);
    many[0] = 0.1;
    EXPECT(rankfarm_arguments_add_doubles(arguments, many, MANY));
    many[0] = 5;
    EXPECT(rankfarm_value_doubles(call("base::rev", arguments), many, MANY) == MANY);
    EXPECT(many[0] == 0 && many[MANY - 1] == 0.1);
    rankfarm_arguments_free(arguments);
}

static void test_values(void)
{
    double numbers[3] = {0, 0, 9};
    rankfarm_bytes text, element;
    open_r((rankfarm_job){0});
    EXPECT(rankfarm_value_doubles(call("function() c(4L, NA, 6L)", NULL), numbers, 2) == 3);
    EXPECT(numbers[0] == 4 && isnan(numbers[1]) && numbers[2] == 9);
    EXPECT(rankfarm_value_doubles(call("function() c(a = TRUE, b = NA)", NULL), numbers, 3) == 2);
    EXPECT(numbers[0] == 1 && isnan(numbers[1]));
    EXPECT(rankfarm_value_doubles(call("function() ts(c(NA, 2.5))", NULL), numbers, 3) == 2);
    EXPECT(isnan(numbers[0]) && numbers[1] == 2.5);
    EXPECT(rankfarm_value_doubles(call("function() NULL", NULL), numbers, 3) == -1);

    rankfarm_bytes value = call("function() c('', NA, iconv('\\u00e9', 'UTF-8', 'latin1'))", NULL);
    EXPECT(rankfarm_value_doubles(value, numbers, 3) == -1);
    EXPECT(rankfarm_value_text(value, 0, &text) && text.size == 0);
    EXPECT(!rankfarm_value_text(value, 1, &text) && !rankfarm_value_text(value, 3, &text));
    EXPECT(rankfarm_value_text(value, 2, &text) && text.size == 2 && has(text, "\u00e9"));
    EXPECT(!rankfarm_value_element(value, "a", &element));

    value = call("function() list(ab = 1, a = data.frame(x = 2))", NULL);
    EXPECT(!rankfarm_value_element(value, "x", &element));
    EXPECT(rankfarm_value_element(value, "a", &element));
    EXPECT(rankfarm_value_element(element, "x", &element) && number_of(element) == 2);
    value = call("function() lm(dist ~ speed, cars)", NULL);
    EXPECT(!rankfarm_value_element(value, "coefficients", &element));
}

static void test_errors(void)
{
    EXPECT(!rankfarm_r_open(&(rankfarm_job){.code = "x <- 1\nstop('no data')"}, 0, &error));
    EXPECT(error_has("line 2") && error_has("no data"));
    open_r((rankfarm_job){.code = "task <- function() 1; inner <- function() stop('too few')"});
    EXPECT(fails("function() { cat('before\\n'); warning('odd'); inner() }", "too few"));
    const rankfarm_bytes output = rankfarm_r_output(r);
    EXPECT(has(output, "before") && has(output, "odd") && has(output, "inner()"));
    EXPECT(fails("no_such_function", "no_such_function"));
    EXPECT(fails("function(", "unexpected end"));
    EXPECT(fails("42", "42 is not a function"));
    EXPECT(fails("quit", "quit"));
    EXPECT(!rankfarm_r_call(r, "inner", NULL, NULL, NULL));
    EXPECT(number_of(call("task", NULL)) == 1 && rankfarm_r_output(r).size == 0);
    call("function() system('echo from a child')", NULL);
    EXPECT(has(rankfarm_r_output(r), "from a child"));
}

static void test_crashes(void)
{
    open_r((rankfarm_job){.code = "calls <- 0; count <- function() calls <<- calls + 1",
                          .timeout = 2});
    call("count", NULL);
    EXPECT(number_of(call("count", NULL)) == 2);
    EXPECT(fails("function() system(paste('kill -SEGV', Sys.getpid()))", "SEGV"));
    EXPECT(number_of(call("count", NULL)) == 1);
    EXPECT(fails("function() repeat {}", "2"));
    EXPECT(number_of(call("count", NULL)) == 1);

    const pid_t interpreter = (pid_t)number_of(call("Sys.getpid", NULL));
    rankfarm_r_close(r);
    r = NULL;
    EXPECT(kill(interpreter, 0) == -1 && waitpid(-1, NULL, WNOHANG) == -1);
}

static void test_death_between_calls(void)
{
    open_r((rankfarm_job){0});
    const pid_t interpreter = (pid_t)number_of(call("Sys.getpid", NULL));
    EXPECT(interpreter > 1 && kill(interpreter, SIGKILL) == 0);
    while (kill(interpreter, 0) == 0)
        usleep(1000);
    EXPECT(number_of(call("Sys.getpid", NULL)) != interpreter);
}

static void test_sigchld_ignored(void)
{
    signal(SIGCHLD, SIG_IGN);
    const struct signals before = signals_now();
    test_crashes();
    open_r((rankfarm_job){0});
    EXPECT(number_of(call("function() system('exit 3')", NULL)) == 3);
    expect_signals(&before);
    signal(SIGCHLD, SIG_DFL);
}

static void test_streams(void)
{
    static const char draw[] = "function() runif(1)";
    open_r((rankfarm_job){.seed = 1});
    const double first = number_of(call(draw, NULL));
    const double second = number_of(call(draw, NULL));
    EXPECT(first != second);
    open_r((rankfarm_job){.seed = 1});
    call("function() set.seed(9)", NULL);
    EXPECT(number_of(call(draw, NULL)) == second);
    open_r((rankfarm_job){.seed = 2});
    EXPECT(number_of(call(draw, NULL)) != first);
}

static void test_limits(void)
{
    r = rankfarm_r_open(&(rankfarm_job){.memory = 300 << 20, .recycle = 2}, 3, &error);
    EXPECT(r != NULL);
    const double first = number_of(call("Sys.getpid", NULL));
    EXPECT(number_of(call("function() as.numeric(Sys.getenv('OMP_NUM_THREADS'))", NULL)) == 3);
    EXPECT(number_of(call("Sys.getpid", NULL)) != first);
    EXPECT(fails("function() { x <- numeric(5e7); Sys.sleep(30) }", "memory"));
    EXPECT(number_of(call("function() 1", NULL)) == 1);
}

int main(int argc, char **argv)
{
    static const struct test tests[] = {
        {"arguments", test_arguments},
        {"values", test_values},
        {"errors", test_errors},
        {"crashes", test_crashes},
        {"death-between-calls", test_death_between_calls},
        {"sigchld-ignored", test_sigchld_ignored},
        {"streams", test_streams},
        {"limits", test_limits},
        {0},
    };
    run_test(tests, argv[argc - 1]);
    rankfarm_r_close(r);
    return 0;
}
