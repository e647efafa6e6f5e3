pool <- farm_start(2)
farm <- function(...) farm_lapply(..., pool = pool, progress = FALSE)

warnings_of <- function(code) {
  seen <- character()
  withCallingHandlers(code, warning = function(w) {
    seen <<- c(seen, conditionMessage(w))
    invokeRestart("muffleWarning")
  })
  seen
}

# Every kind of input gives what lapply() gives.
inputs <- list(
  c(a = 1, b = NA), 1:3, c(TRUE, NA), c("caf\u00e9", NA, ""), iconv("\u00e9", "UTF-8", "latin1"),
  c(1i, 2), as.raw(1:2), list(a = NULL, 2, list(3)), factor(c("x", "y")), Sys.Date() + 0:1,
  head(iris), matrix(1:4, 2), expression(a + b, c), list(quote(x), sum), pairlist(a = 1, b = 2),
  list2env(list(a = 1)), NULL, list(), stats::setNames(list(), character()), table(c(1, 1, 2))
)
for (input in inputs) expect_identical(farm(input, identity), lapply(input, identity))
expect_identical(farm(1:2, function(i) NULL), list(NULL, NULL))
expect_identical(farm(1:2, "-", 5L), list(-4L, -3L))
expect_identical(farm(1, list, quote(a), x = NULL), list(list(1, quote(a), x = NULL)))
expect_identical(farm(1:2, function(i) function() i)[[1L]](), 1L)
expect_identical(farm(1:50000, function(i) i * 2), as.list(1:50000 * 2))
expect_identical(farm(1:4, function(i) rep(i, 1e6)), lapply(1:4, rep, 1e6))
sizes <- rep(c(2^17, 1, 3000), 20)
fractions <- function(n) seq_len(n) / n
expect_identical(farm(sizes, fractions), lapply(sizes, fractions))
many <- lapply(1:10, function(i) rep(i / 2, 2^20)) # more than the session sends at once
expect_identical(farm(many, sum), lapply(many, sum))
expect_identical(farm(many, sum, dir = tempfile()), lapply(many, sum))
expect_equal(coef(farm(1, function(i) lm(dist ~ speed, cars))[[1L]]), coef(lm(dist ~ speed, cars)))

# Draws depend on the seed and the position alone.
draw <- function(i) rnorm(1)
seeded <- farm(1:6, draw, seed = 1)
expect_identical(farm_lapply(1:6, draw, seed = 1, workers = 1), seeded)
expect_identical(farm(c(9, 9), draw, seed = 1), seeded[1:2])
expect_equal(length(unique(c(seeded, farm(1:6, draw, seed = 2)))), 12L)
set.seed(5)
first <- farm(1:3, draw)
expect_false(identical(farm(1:3, draw), first))
set.seed(5)
expect_identical(farm(1:3, draw), first)
before <- .Random.seed
farm(1, draw, seed = 1)
expect_identical(.Random.seed, before)

# Each failure stands in its place, under one warning.
risky <- function(i) {
  switch(i,
    "fine",
    stop(errorCondition("no luck", class = "unlucky")),
    tools::pskill(Sys.getpid(), tools::SIGKILL),
    Sys.sleep(60),
    as.integer("x")
  )
}
seen <- warnings_of(results <- farm(1:5, risky, timeout = 2, retries = 0))
expect_equal(length(seen), 1L)
expect_true(grepl("^3 of 5 tasks failed; the first was task 2: no luck\n1 of 5 tasks gave", seen))
expect_identical(results[c(1, 5)], list("fine", NA_integer_))
expect_identical(
  class(results[[2L]]), c("rankfarm_error", "rankfarm_failure", "unlucky", "error", "condition")
)
expect_identical(conditionMessage(results[[2L]]), "no luck")
expect_inherits(results[[3L]], "rankfarm_crash")
expect_inherits(results[[4L]], "rankfarm_timeout")
expect_error(farm(1:2, risky, on_error = "stop"), "task 2 failed: no luck", class = "unlucky")

expect_identical(
  capture.output(invisible(farm(7, function(i) cat("one\ntwo", i)))),
  c("[task 1] one", "[task 1] two 7")
)
expect_identical(capture.output(invisible(suppressWarnings(farm(2, risky)))), character())
shown <- capture.output(type = "message", {
  slept <- farm_lapply(c(0, 1.5), Sys.sleep, pool = pool, progress = TRUE)
})
expect_true(any(grepl("1 of 2 \\(50%\\)", shown)))

expect_error(farm(1, sqrt, seed = 1.5), "seed must be a whole number")
expect_error(farm(1, sqrt, timeout = "5m"), "timeout must be a positive number of seconds")
expect_error(farm(1, sqrt, on_error = "pass"), "on_error must be")
expect_error(farm(1, sqrt, workers = 2), "a pool has its own workers")
expect_error(farm(1, sqrt, packages = "no.such.package"), "no.such.package")
expect_error(farm_lapply(1, sqrt, workers = 0), "workers must be a whole number from 1")
expect_identical(farm(4, sqrt), list(2))

# A pool serves only the process that started it, and only until it is stopped.
expect_stdout(print(pool), "pool of 2 workers>")
expect_error(farm_lapply(1, sqrt, pool = unserialize(serialize(pool, NULL))), "another R process")
forked <- parallel::mccollect(parallel::mcparallel(farm(1, sqrt)))[[1L]]
expect_true(grepl("another R process", forked))
interpreter <- farm(1, function(i) Sys.getpid())[[1L]]
farm_stop(pool)
expect_false(tools::pskill(interpreter, 0L))
expect_error(farm(1, sqrt), "the pool has ended")
expect_silent(farm_stop(pool))
