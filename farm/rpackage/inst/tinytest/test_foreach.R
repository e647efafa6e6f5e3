if (!requireNamespace("foreach", quietly = TRUE)) exit_file("foreach is not installed")
library(foreach)
pool <- registerDoRankfarm(2)
expect_identical(list(getDoParName(), getDoParWorkers()), list("doRankfarm", 2L))

step <- 10
expect_identical(foreach(i = 1:3, j = 4:6, .combine = c) %dopar% (i * step + j), c(14, 25, 36))
expect_identical(foreach(i = 1:2) %dopar% NULL, list(NULL, NULL))
expect_identical(foreach(i = integer()) %dopar% i, list())
expect_identical(foreach(2:3, .combine = "+", .init = 1) %dopar% step, 21)
expect_identical(
  foreach(i = 1:2, .combine = rbind) %:% foreach(j = 1:3, .combine = c) %dopar% (i * j),
  foreach(i = 1:2, .combine = rbind) %:% foreach(j = 1:3, .combine = c) %do% (i * j)
)
expect_identical(foreach(i = 1:4, .combine = c) %:% when(i > 2) %dopar% i, 3:4)
expect_identical(
  foreach(model = list(y ~ x, quote(a)), k = 1:2) %dopar% deparse(substitute(fit(model, k))),
  list("fit(y ~ x, 1L)", "fit(a, 2L)")
)
with_dots <- function(...) foreach(i = 1:2, .combine = c) %dopar% sum(i, ...)
expect_identical(with_dots(10, 20), c(31, 32))

expect_identical(foreach(i = 1, .packages = "tools") %dopar% file_ext("a.R"), list("R"))
expect_identical(foreach(i = 1, .export = "step") %dopar% get(paste0("st", "ep")), list(10))

risky <- function(i) if (i == 2) stop("two") else i
expect_error(foreach(i = 1:3) %dopar% risky(i), "task 2 failed - \"two\"")
expect_error(foreach(i = list(1, simpleError("given"))) %dopar% i, "task 2 failed - \"given\"")
expect_identical(foreach(i = 1:3, .errorhandling = "remove") %dopar% risky(i), list(1L, 3L))
passed <- foreach(i = 1:3, .errorhandling = "pass") %dopar% risky(i)
expect_identical(conditionMessage(passed[[2L]]), "two")

expect_identical(
  foreach(i = 1:3, .options.rankfarm = list(seed = 3)) %dopar% runif(1),
  farm_lapply(1:3, function(i) runif(1), seed = 3, pool = pool)
)

# set.seed() gives plain R's numbers, and leaves the streams of other iterations alone.
draw <- function(i) {
  first <- runif(1)
  if (i == 3) RNGkind("L'Ecuyer-CMRG")
  if (i != 2) set.seed(i)
  c(first, rnorm(1), sample(100, 1))
}
expect_silent(drawn <- foreach(i = 1:4, .options.rankfarm = list(seed = 3)) %dopar% draw(i))
expect_message(streams <- farm_lapply(1:4, draw, seed = 3, pool = pool), "RNGkind")
expect_identical(drawn[2:3], streams[2:3])
for (i in c(1L, 4L)) expect_identical(drawn[[i]], c(streams[[i]][[1L]], draw(i)[-1L]))
put_back <- function(other) {
  before <- RNGkind(other)
  do.call(RNGkind, as.list(before))
  set.seed(2)
  runif(1)
}
others <- list(NULL, "Wichmann-Hill")
expect_identical(foreach(other = others) %dopar% put_back(other), lapply(others, put_back))

expect_identical(
  foreach(i = 1:2) %:% foreach(i = 3:4) %dopar% i, foreach(i = 1:2) %:% foreach(i = 3:4) %do% i
)
expect_identical(foreach(i = 1, .noexport = "step") %dopar% is.function(step), list(TRUE))
connection <- file(tempfile(), "w")
expect_identical(foreach(i = 1, .export = "connection") %dopar% i, list(1))
close(connection)

# With a folder, a loop resumes.
folder <- tempfile()
ran <- tempfile()
loop <- function(count, ...) {
  foreach(i = seq_len(count), .combine = c, .options.rankfarm = list(dir = folder, ...)) %dopar% {
    cat(paste(i, "\n"), file = ran, append = TRUE)
    step + runif(1)
  }
}
first <- loop(2)
expect_identical(loop(3)[1:2], first)
expect_equal(length(readLines(ran)), 3L)
step <- 20
expect_error(loop(3), "step changed")
expect_true(all(loop(3, fresh = TRUE) > 20))
expect_error(loop(3, folder = 1), "no setting folder; there are dir")
expect_error(
  foreach(i = 1, .options.rankfarm = list(timeout = 0.2)) %dopar% Sys.sleep(60), "task 1"
)

registerDoSEQ()
farm_stop(pool)
