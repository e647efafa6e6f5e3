library(rankfarm)
pool <- farm_start(2)
on_pool <- function(items, fun, ...) farm_lapply(items, fun, ..., pool = pool)
is_mapped <- function(x) "rankfarm" %in% .Internal(altrep_class(x))

# The memory files of the segments that the worker has mapped.
segments_in_worker <- function() {
  on_pool(1, function(i) {
    gc()
    lines <- grep("rankfarm-data", readLines("/proc/self/maps"), value = TRUE)
    sort(unique(vapply(strsplit(lines, " +"), `[[`, "", 5L)))
  })[[1L]]
}

# Vectors of every type arrive the same, wherever they are and whatever stands before them.
set.seed(1)
n <- 3e4
setClass("Holder", representation(x = "numeric"), where = globalenv())
things <- list(
  bulk = matrix(runif(6e5), ncol = 3, dimnames = list(NULL, c("a", "b", "c"))),
  logical = sample(c(TRUE, FALSE, NA), n, TRUE), raw = as.raw(sample(255, n + 1, TRUE)),
  after_missing = list(NA_character_, runif(n), -1L, sample(n), c(NA, strrep("\u00e9", n))),
  complex = complex(real = runif(n), imaginary = 1), compact = seq_len(1e6),
  sorted = sort(runif(n)),
  frame = data.frame(f = factor(sample(letters, n, TRUE)), day = Sys.Date() + sample(n), s = "a"),
  attribute = structure(1, weights = runif(n)), formal = new("Holder", x = runif(n)),
  call = call("sum", runif(n)), edges = lapply(c(0, 1023:1025, 8095:8097), runif)
)
expect_identical(on_pool(names(things), function(name) things[[name]]), unname(things))
expect_true(all(on_pool(1, function(i) {
  parts <- c(things[c("bulk", "logical", "raw", "complex")], things$frame[1:2])
  vapply(c(parts, list(things$formal@x, attr(things$attribute, "weights"))), is_mapped, NA)
})[[1L]]))
use <- function(i, data) {
  with(data, list(
    bulk[c(i, 7), ], colSums(bulk), sum(logical, na.rm = TRUE), rev(raw)[i], complex[[i]],
    table(frame$f), max(frame$day), order(bulk[, i])[1:3], eval(call), is_mapped(1)
  ))
}
expect_identical(on_pool(1:2, use, data = things), lapply(1:2, use, data = things))
closure <- local({
  inner <- runif(1e6)
  function(i) list(inner[[i]], is_mapped(inner))
})
expect_identical(on_pool(5, closure), list(list(closure(5)[[1L]], TRUE)))
words <- paste("word", seq_len(3e5))
expect_identical(on_pool(3e5, function(i) words[[i]]), list("word 300000"))

# A change stays in its task, or with `<<-` in its worker and call.
big <- runif(1e6)
change <- function(i) {
  before <- big[[1L]]
  big[[1L]] <- i
  c(before, big[[1L]])
}
expect_identical(on_pool(1:6, change), lapply(1:6, change))
first <- function(i) big[[1L]]
invisible(on_pool(1:6, function(i) big[[1L]] <<- 0))
expect_identical(unique(on_pool(1:6, first)), list(big[[1L]]))
farm_stop(pool)

# An export is mapped once, under any name, and lasts through a crash.
pool <- farm_start(1)
farm_export(pool, "big")
exported <- segments_in_worker()
expect_equal(length(exported), 1L)
address <- function(x) sub(" .*", "", capture.output(.Internal(inspect(x, 0L)))[[1L]])
where <- on_pool(1, function(i) address(big))
expect_identical(on_pool(1, function(i, x) address(x), x = big), where)
expect_identical(on_pool(1, function(i) address(get(paste0("b", "ig")))), where)
mark <- tempfile()
expect_identical(list(sum(big)), on_pool(1, function(i) {
  if (dir.create(mark, FALSE)) tools::pskill(Sys.getpid(), tools::SIGKILL)
  sum(big)
}))
expect_identical(segments_in_worker(), exported)

# No call sees an outdated value, or what an earlier call wrote into it.
big[[1L]] <- 5
expect_identical(on_pool(1, first), list(5))
expect_equal(length(segments_in_worker()), 1L)
if (requireNamespace("data.table", quietly = TRUE)) {
  plain <- data.frame(x = runif(1e5))
  in_place <- data.table::data.table(x = runif(1e6))
  farm_export(pool, c("plain", "in_place"))
  expect_identical(on_pool(1, function(i) data.table::set(plain, 1L, "x", 7)$x[[1L]]), list(7))
  expect_identical(on_pool(1, function(i) plain$x[[1L]]), list(plain$x[[1L]]))
  data.table::set(in_place, 1L, "x", 9)
  expect_identical(on_pool(1, function(i) in_place$x[[1L]]), list(9))
}
box <- new.env()
farm_export(pool, "box")
box$x <- 3
expect_identical(on_pool(1, function(i) box$x), list(3))
rm(big)
expect_identical(on_pool(1, first), list(5))
expect_error(farm_export(pool, "nothing_like_it"), "there is no object nothing_like_it")
farm_stop(pool)

# A run directory keeps the data for a replay, and compares it whether or not it was exported.
pool <- farm_start(1)
big <- rep(0.25, 1e6)
run <- tempfile()
expect_identical(on_pool(1, first, dir = run), list(0.25))
farm_export(pool, "big")
expect_identical(on_pool(1:2, first, dir = run), list(0.25, 0.25))
big[[1L]] <- 0.5
expect_error(on_pool(1:2, first, dir = run), "the global big")
expect_identical(on_pool(1:2, first, dir = run, fresh = TRUE), list(0.5, 0.5))
expect_equal(length(dir(file.path(run, "shared"))), 1L)
farm_stop(pool)
replay <- function() {
  program <- system.file("bin", "rankfarm", package = "rankfarm")
  suppressWarnings(system2(program, c("replay", run, 2), stdout = TRUE, stderr = TRUE))
}
expect_identical(replay(), "[1] 0.5")
writeBin(raw(8), dir(file.path(run, "shared"), full.names = TRUE))
expect_true(any(grepl("missing or cut short", replay())))
unlink(c(run, mark), recursive = TRUE)

# A formal object's methods work in a worker's first task, though its package is not attached.
if (requireNamespace("Matrix", quietly = TRUE)) {
  sparse <- list(Matrix::sparseMatrix(1:3, 1:3, x = 2))
  expect_identical(farm_lapply(1, function(i) sum(sparse[[i]]), workers = 1), list(6))
  box <- methods::setClass("box", list(items = "list"), where = globalenv())(items = sparse)
  expect_identical(farm_lapply(1, function(i) sum(box@items[[i]]), workers = 1), list(6))
  methods::removeClass("box", globalenv())
}
