# A call, and a pool's init, use one version of a sourced file, also after a crash.

# Files in the temporary folder count as generated, so the workers get another one.
folder <- tempfile()
dir.create(file.path(folder, "tmp"), recursive = TRUE)
before <- Sys.getenv("TMPDIR", NA)
Sys.setenv(TMPDIR = file.path(folder, "tmp"))
helper <- file.path(folder, "helper.R")
writeLines("edition <- 1", helper)
pool <- farm_start(1, init = function() source(helper))
if (is.na(before)) Sys.unsetenv("TMPDIR") else Sys.setenv(TMPDIR = before)
farm <- function(...) farm_lapply(..., pool = pool, retries = 0, progress = FALSE)

writeLines("edition <- 2", helper)
editions <- function(i) {
  if (i == 2) {
    writeLines("edition <- 3", helper)
    tools::pskill(Sys.getpid(), tools::SIGKILL)
  }
  own <- new.env()
  source(helper, own)
  c(edition, own$edition)
}
expect_message(suppressWarnings(got <- farm(1:3, editions)), "helper.R changed after")
expect_identical(got[-2L], list(c(1, 2), c(1, 2)))
expect_identical(farm(1, editions), list(c(1, 3)))

# Code that a task writes is read afresh, however the task opens the file.
generate <- function(i) {
  connection <- file(file.path(folder, "made.R"))
  writeLines(format(i), connection)
  close(connection)
  source(file.path(folder, "made.R"))$value
}
for (dir in list(NULL, tempfile())) expect_identical(farm(1:3, generate, dir = dir), list(1, 2, 3))

farm_stop(pool)
