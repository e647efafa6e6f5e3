# Options, environment variables and packages that no code names.
pool <- farm_start(1, init = function() options(timeout = 77))
once <- function(item, fun, ...) farm_lapply(item, fun, ..., pool = pool, on_error = "stop")[[1L]]

rate <- 3
before <- options(useFancyQuotes = "TeX", study.arm = "b", study.scale = function(x) rate * x)
expect_identical(once("a", sQuote), sQuote("a"))
expect_identical(once("study.arm", getOption), "b")
expect_identical(once(2, function(x) getOption("study.scale", identity)(x)), 6)
expect_equal(once("timeout", getOption), 77)
options(before)
expect_null(once("study.arm", getOption))
expect_null(once("study.scale", getOption))
before <- options(warn = 2)
expect_error(once("a", as.numeric), "task 1 failed: .converted from warning")
options(before)

Sys.setenv(STUDY_ARM = "b", STUDY_TOKEN = "hidden words", OMP_NUM_THREADS = "9")
expect_identical(once("STUDY_ARM", Sys.getenv), "b")
expect_identical(once("STUDY_TOKEN", Sys.getenv), "hidden words")
expect_identical(once("OMP_NUM_THREADS", Sys.getenv), "1")
expect_identical(once("STUDY_TOKEN", Sys.getenv, dir = tempfile()), "")
expect_identical(once(1, function(i) Sys.getenv("STUDY_TOKEN"), dir = tempfile()), "hidden words")
Sys.unsetenv(c("STUDY_ARM", "STUDY_TOKEN", "OMP_NUM_THREADS"))
expect_identical(once("STUDY_ARM", Sys.getenv), "")

# An object from a file gets the methods that it gets in the session.
file <- tempfile()
saveRDS(splines::bs(1:9, df = 4), file)
expect_identical(once(file, function(file) predict(readRDS(file), 2)), predict(readRDS(file), 2))

# library() in a task neither changes the order of the packages nor brings back what was left out.
library(splines, exclude = "ns")
library(tools)
look <- function(package) {
  library(package, character.only = TRUE)
  list(grep("splines|tools", search(), value = TRUE)[[1L]], exists(paste0("n", "s"), globalenv()))
}
expect_identical(once("splines", look, packages = "tools"), look("splines"))
detach("package:splines")
detach("package:tools")

farm_stop(pool)

# A pool's next call sees each single change, though nothing else about the call is new.
pool <- farm_start(1)
look <- function(i) {
  list(Sys.getenv("CHANGE"), getOption("digits"), getwd(), Sys.getlocale("LC_TIME"), .libPaths())
}
before <- look()
changes <- expression(
  NULL, Sys.setenv(CHANGE = "a"), Sys.setenv(CHANGE = "b"), Sys.unsetenv("CHANGE"),
  options(digits = 4), options(digits = before[[2L]]), setwd(R.home()), setwd(before[[3L]]),
  Sys.setlocale("LC_TIME", "C"), Sys.setlocale("LC_TIME", before[[4L]]),
  .libPaths(c(tempdir(), before[[5L]])), .libPaths(before[[5L]])
)
for (change in changes) {
  eval(change)
  expect_identical(farm_lapply(1, look, pool = pool), list(look()), info = deparse(change))
}
farm_stop(pool)
