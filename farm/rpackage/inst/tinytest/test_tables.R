pool <- farm_start(2)
map <- function(...) farm_map(..., pool = pool, progress = FALSE)
by <- function(...) farm_by(..., pool = pool, progress = FALSE)

grid <- data.frame(
  n = c(1L, 2L, 2L), kind = factor(c("b", "a", "a"), c("b", "a", "unused")),
  day = as.Date("2024-01-30") + c(0, 1, 1), note = c("x", NA, NA), flag = c(TRUE, NA, NA)
)

# Types survive the way there and back.
grid$at <- as.POSIXct("2024-01-01 12:00", tz = "Asia/Tokyo") + 1:3
grid$span <- as.difftime(1:3, units = "hours")
echoed <- map(grid, function(...) list(...))
expect_identical(echoed[1:7], grid)
expect_equal(echoed[8:14], stats::setNames(grid, paste0(names(grid), ".result")))
grid <- grid[1:5]
odd <- data.frame(i = 1:2, z = c(1i, 2i))
odd$items <- list(1:3, NULL)
odd$pair <- matrix(1:4, 2)
expect_identical(map(odd, function(items, pair, z) sum(items, pair) + z)$value, c(10 + 1i, 6 + 2i))

# Values become rows as in results.csv.
two <- data.frame(i = 1:2)
expect_identical(
  map(two, function(i) seq_len(i + 1L) * 2),
  data.frame(i = rep(1:2, 2:3), index = c(1:2, 1:3), value = c(2, 4, 2, 4, 6))
)
expect_identical(
  map(two, function(i) if (i == 1) list(a = 1L, b = NA) else list(a = 0.5, b = "x", c = TRUE)),
  data.frame(i = 1:2, a = c(1, 0.5), b = c(NA, "x"), c = c(NA, TRUE))
)
expect_identical(map(two, function(i) factor(letters[i]))$value, factor(c("a", "b")))
expect_identical(map(two, function(i) NULL), data.frame(i = integer()))
expect_identical(map(two[0, , drop = FALSE], function(i) i), data.frame(i = integer()))
expect_identical(
  map(two, function(i, rep, k) i * k + rep, k = 10, reps = 2),
  data.frame(i = rep(1:2, each = 2), rep = c(1:2, 1:2), value = c(11, 12, 21, 22))
)

expect_warning(
  partial <- map(grid, function(n) if (n == 1) stop("too few") else n, reps = 2),
  "2 of 6 tasks failed; the first was task 1 rep 1: too few"
)
expect_equal(nrow(partial), 4L)
expect_identical(
  attr(partial, "failures"),
  data.frame(task = "1", rep = 1:2, status = "error", attempts = 1L, message = "too few")
)
expect_error(map(grid, function(n) stop("no"), on_error = "stop"), class = "rankfarm_error")

expect_error(map(1:3, sqrt), "X must be a data frame")
expect_error(map(grid, function(knd) knd), "gives FUN its argument knd; did you mean kind")
expect_error(map(grid, function(n) n, size = 1), "size: FUN has no such argument")
expect_error(map(grid, function(n) n, n = 1), "n is supplied twice")
expect_error(map(grid, function(n, k) n, 1), "need names")
expect_error(map(grid, function(n) n, key = "kind"), "the key a of row 3")
expect_error(by(grid, "sort", nrow), "by: X has no column sort")

# Groups stand in order of first appearance, and are sorted.
sales <- data.frame(
  shop = factor(c("z", NA, "z", "a", NA)), day = as.Date("2024-01-01") + 5:1, sold = 1:5
)
expect_identical(
  by(sales, "shop", function(d) d[1L, c("day", "sold")], order = "day"),
  data.frame(shop = sales$shop[c(1, 2, 4)], day = sales$day[c(3, 5, 4)], sold = c(3L, 5L, 4L))
)
expect_identical(by(sales, "Shop", function(d) nlevels(d$shop))$value, rep(2L, 3))
expect_identical(by(mtcars, c("cyl", "am"), nrow)$value, c(3L, 8L, 4L, 12L, 3L, 2L))
expect_warning(by(grid, "kind", nrow, order = "day"), "rows of group a tie on day")
if (requireNamespace("data.table", quietly = TRUE)) {
  total <- function(d) d[, twice := 2L * sold][, sum(twice)]
  environment(total) <- globalenv()
  expect_silent(totals <- by(data.table::as.data.table(sales), "shop", total))
  expect_identical(totals$value, c(8L, 14L, 8L))
}

# The command line draws the same numbers for the same table.
draws_of <- function(table, ...) {
  folder <- tempfile()
  dir.create(folder)
  paths <- file.path(folder, c("task.R", "tasks.csv", "out"))
  writeLines("task <- function(...) runif(1)", paths[[1L]])
  write.csv(table, paths[[2L]], row.names = FALSE)
  arguments <- c("run", paths[1:2], "-o", paths[[3L]], "--seed", 7, "--reps", 2, "-j", 1, ...)
  program <- system.file("bin", "rankfarm", package = "rankfarm")
  system2(program, shQuote(arguments), stdout = FALSE, stderr = FALSE, env = "R_TESTS=")
  farm_read(paths[[3L]])
}
draw <- function(...) runif(1)
grid$share <- c(0.1 + 0.2, 1 / 3, 1 / 3)
from_r <- map(grid, draw, seed = 7, reps = 2)
from_csv <- draws_of(grid)
expect_equal(length(unique(from_r$value)), 6L)
expect_identical(from_csv[c("day", "rep", "value")], from_r[c("day", "rep", "value")])
expect_identical(map(grid[2:1, ], draw, seed = 7, reps = 2)$value, from_r$value[c(3, 4, 1, 2)])
expect_identical(
  draws_of(sales, "--by", "shop")$value, by(sales, "shop", draw, seed = 7, reps = 2)$value
)
expect_identical(
  draws_of(sales, "--key", "sold,day")$value,
  map(sales, draw, key = c("sold", "day"), seed = 7, reps = 2)$value
)

farm_stop(pool)
