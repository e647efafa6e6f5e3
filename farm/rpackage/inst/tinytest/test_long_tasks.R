# Outside a farm the functions do nothing.
set.seed(1)
seed <- .Random.seed
expect_null(farm_checkpoint(1))
expect_null(farm_progress(1, 2))
expect_identical(farm_restore("default"), "default")
expect_identical(.Random.seed, seed)

notes <- tempfile()
dir.create(notes)

# Notes each step. It crashes once at each step in `crashes`, and fails at step 8 if "fail" exists.
walk <- function(i, notes, crashes = NULL) {
  state <- farm_restore(list(step = 0, x = rnorm(1)))
  while (state$step < 10) {
    state <- list(step = state$step + 1, x = state$x + rnorm(1))
    cat("step\n", file = file.path(notes, i), append = TRUE)
    rankfarm::farm_checkpoint(state)
    farm_progress(state$step, 10)
    if (state$step %in% crashes) tools::pskill(Sys.getpid(), 11)
    if (state$step == 8 && file.exists(file.path(notes, "fail"))) stop("told to fail")
  }
  state$x
}
take_steps <- function() {
  files <- file.path(notes, 1:2)
  on.exit(unlink(files))
  lengths(lapply(files, readLines))
}

pool <- farm_start(2)
whole <- farm_lapply(1:2, walk, notes, seed = 5, pool = pool)
expect_identical(take_steps(), c(10L, 10L))

# With no folder, a checkpoint outlives a crash, and does not reach the next call.
expect_identical(farm_lapply(1:2, walk, notes, c(3, 6), seed = 5, pool = pool), whole)
expect_identical(take_steps(), c(10L, 10L))
expect_identical(farm_lapply(1:2, walk, notes, seed = 5, pool = pool), whole)
expect_identical(take_steps(), c(10L, 10L))

# With a folder, it outlives the call.
folder <- tempfile()
file.create(file.path(notes, "fail"))
expect_warning(farm_lapply(1:2, walk, notes, seed = 5, pool = pool, dir = folder), "told to fail")
unlink(file.path(notes, "fail"))
expect_identical(
  farm_lapply(1:2, walk, notes, seed = 5, pool = pool, dir = folder, retry_failed = TRUE), whole
)
expect_identical(take_steps(), c(10L, 10L))
farm_stop(pool)
