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
with_dots <- function(...) foreach(i = 1:2, .combine = c) %dopar% sum(i, ...)
expect_identical(with_dots(10, 20), c(31, 32))

expect_identical(foreach(i = 1, .packages = "tools") %dopar% file_ext("a.R"), list("R"))
expect_identical(foreach(i = 1, .export = "step") %dopar% get(paste0("st", "ep")), list(10))

risky <- function(i) if (i == 2) stop("two") else i
expect_error(foreach(i = 1:3) %dopar% risky(i), "task 2 failed - \"two\"")
expect_identical(foreach(i = 1:3, .errorhandling = "remove") %dopar% risky(i), list(1L, 3L))
passed <- foreach(i = 1:3, .errorhandling = "pass") %dopar% risky(i)
expect_identical(conditionMessage(passed[[2L]]), "two")

expect_identical(
  foreach(i = 1:3, .options.rankfarm = list(seed = 3)) %dopar% runif(1),
  farm_lapply(1:3, function(i) runif(1), seed = 3, pool = pool)
)

registerDoSEQ()
farm_stop(pool)
