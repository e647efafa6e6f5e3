library(rankfarm)
folder <- tempfile()
dir.create(folder)
starts <- function() length(dir(folder, "^start"))
crash_once <- function(i) {
  if (dir.create(file.path(folder, "crashed"), FALSE)) tools::pskill(Sys.getpid(), tools::SIGKILL)
  c(scaled(i), draw)
}

expect_identical(farm_first(outside <- 1 + 1), 2)
expect_identical(outside, 2)

# Every worker has run it when farm_start returns. What it defines and attaches stays.
multiple <- 10
pool <- farm_start(2, init = function() {
  file.create(file.path(folder, paste0("start-", Sys.getpid())))
  library(splines)
  options(init.option = "kept", contrasts = c("contr.sum", "contr.poly"))
  farm_first({
    first <- dir.create(file.path(folder, "cache"), FALSE)
    if (first) Sys.sleep(0.3)
    if (first) file.create(file.path(folder, "cache", "filled"))
    stopifnot(file.exists(file.path(folder, "cache", "filled")))
  })
  scaled <- function(i) i * multiple
  draw <<- runif(1)
  shadowed <- "init's"
})
expect_equal(starts(), 2L)
coding <- function() {
  unlist(farm_lapply(1, function(i) colnames(model.matrix(~Species, iris))[[2L]], pool = pool))
}
expect_identical(coding(), "Species1")
before <- options(contrasts = c("contr.SAS", "contr.poly"))
expect_identical(coding(), "Speciessetosa")
options(before)
expect_identical(coding(), "Species1")
look <- function(i) list(scaled(i), getOption("init.option"), "package:splines" %in% search())
for (call in 1:2) {
  expect_identical(farm_lapply(1:2, look, pool = pool), lapply(c(10, 20), list, "kept", TRUE))
}
expect_equal(starts(), 2L)

# Tasks' changes do not stay, and a variable of the session hides init's for one call.
invisible(farm_lapply(1:8, function(i) assign("scaled", NULL, globalenv()), pool = pool))
shadowed <- "the session's"
expect_identical(farm_lapply(1, function(i) shadowed, pool = pool), list("the session's"))
rm(shadowed)
expect_identical(farm_lapply(1, function(i) shadowed, pool = pool), list("init's"))

# After a crash it runs again, with the same variables and draws.
draw_before <- farm_lapply(1, function(i) draw, pool = pool)[[1L]]
multiple <- -1
expect_identical(farm_lapply(1, crash_once, pool = pool), list(c(10, draw_before)))
expect_equal(starts(), 3L)

# A run directory compares it, and a replay runs it.
run <- file.path(folder, "run")
expect_identical(farm_lapply(4, crash_once, pool = pool, dir = run), list(c(40, draw_before)))
program <- system.file("bin", "rankfarm", package = "rankfarm")
expect_true(startsWith(system2(program, c("replay", run, 1), stdout = TRUE), "[1] 40.0"))
farm_stop(pool)
pool <- farm_start(1, init = {
  scaled <- function(i) -i
})
expect_identical(farm_lapply(1, function(i) scaled(i), pool = pool), list(-1))
expect_error(farm_lapply(4, crash_once, pool = pool, dir = run), "the pool's init")
farm_stop(pool)

expect_error(farm_start(2, init = function() stop("no licence")), "init failed: no licence")
expect_error(farm_start(1, init = "setup.R"), "init must be a function")
unlink(folder, recursive = TRUE)
