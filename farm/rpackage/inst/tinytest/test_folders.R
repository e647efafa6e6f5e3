pool <- farm_start(2)
home <- setwd(tempdir())
runs <- function() length(readLines("ran"))
unlink(c("ran", "open", "run", "fits", "other"), recursive = TRUE)

offset <- 10
task <- function(i, size) {
  cat(paste(i, "\n"), file = "ran", append = TRUE)
  if (i == 3 && !file.exists("open")) stop("closed")
  list(sum = i + offset, draw = runif(size))
}
grid <- data.frame(i = 1:4, kind = factor(c("b", "a"), c("b", "a", "c")))
resume <- function(table = grid, fun = task, size = 1, ...) {
  farm_map(table, fun, size = size, ..., dir = "run", pool = pool, progress = FALSE)
}

expect_warning(first <- resume(), "1 of 4 tasks failed: task 3: closed")
expect_warning(expect_identical(resume(), first))
expect_equal(runs(), 4L)
expect_warning(expect_identical(farm_read("run"), first), "1 of 4 tasks failed")
expect_warning(expect_inherits(farm_values("run")[[3L]], "rankfarm_error"), "1 of 4 tasks failed")
expect_identical(farm_status("run")$status, c("ok", "ok", "error", "ok"))
expect_identical(farm_status("run")$message, c(NA, NA, "closed", NA))
expect_true(any(grepl("[3] Traceback", readLines("run/output.log"), fixed = TRUE)))

file.create("open")
whole <- resume(retry_failed = TRUE)
expect_identical(whole$draw[-3L], first$draw)
expect_equal(read.csv("run/results.csv")$draw, whole$draw)

# New rows and levels leave the other results alone.
longer <- rbind(data.frame(i = 9L, kind = factor("new")), grid)
expect_identical(resume(longer)$draw[-1L], whole$draw)
expect_equal(runs(), 6L)

# Compiling, comments and layout are no change.
expect_identical(resume(fun = compiler::cmpfun(task)), whole)
respelled <- eval(parse(text = c("# a comment", deparse(task)), keep.source = TRUE))
expect_identical(resume(fun = respelled), whole)
expect_equal(runs(), 6L)

expect_error(resume(fun = function(i, size) i + offset), "the function changed.*fresh = TRUE")
expect_error(resume(size = 2), "the argument size changed")
expect_error(resume(seed = 1), "the seed changed")
expect_error(farm_lapply(1, task, size = 1, dir = "run", pool = pool), "the kind of call changed")
offset <- 20
expect_error(resume(), "the global offset changed")
expect_message(expect_identical(resume(keep_results = TRUE), whole), "results so far are kept")
expect_identical(resume(fresh = TRUE)$sum, 21:24 + 0)

# A variable in a template is compared, and so is one that was fetched; looking at one is no change.
assign("rate", 2, globalenv())
quoted <- function(i) eval(quote(offset))
computed <- function(i) get(paste0("ra", "te"))
again <- function(fun, dir, ...) farm_lapply(1, fun, dir = dir, pool = pool, ...)[[1L]]
unlink(c("quoted", "computed", "indexed"), recursive = TRUE)
for (round in 1:2) expect_equal(c(again(quoted, "quoted"), again(computed, "computed")), c(20, 2))
offset <- 30
assign("rate", 3, globalenv())
expect_error(again(quoted, "quoted"), "offset changed")
expect_error(again(computed, "computed"), "rate changed")
expect_message(again(computed, "computed", keep_results = TRUE), "are kept")
expect_equal(again(computed, "computed"), 2)
rm("rate", envir = globalenv())
if (requireNamespace("data.table", quietly = TRUE)) {
  table <- data.table::data.table(g = c(2, 1, 2))
  rows <- function(i) nrow(table)
  again(rows, "indexed")
  data.table::setindexv(table, "g")
  expect_equal(again(rows, "indexed"), 3L)
}

# A stopped run is read with a warning.
slow <- function(i) if (i == 1) stop("at once") else Sys.sleep(60)
expect_error(farm_lapply(1:3, slow, dir = "other", pool = pool, on_error = "stop"), "at once")
expect_warning(values <- farm_values("other"), "2 of 3 tasks are pending")
expect_null(values[[2L]])
expect_identical(farm_status("other")$status, c("error", "pending", "pending"))

fit <- function(d) lm(mpg ~ wt, d)
expect_silent(farm_by(mtcars, "cyl", fit, dir = "fits", pool = pool))
fits <- lapply(split(mtcars, ~cyl)[c("6", "4", "8")], fit)
expect_equal(lapply(farm_values("fits"), coef), lapply(fits, coef))

expect_error(farm_read("absent"), "absent")
expect_error(farm_lapply(1, sqrt, dir = ".", pool = pool), "did not make.*another dir")

setwd(home)
farm_stop(pool)
