pool <- farm_start(1)
map <- function(...) farm_map(..., pool = pool, progress = FALSE)
by <- function(...) farm_by(..., pool = pool, progress = FALSE)
two <- data.frame(i = 1:2)

# Groups are formed by value, whatever the values print as.
autumn <- seq(as.POSIXct("2024-10-27", tz = "Europe/Berlin"), by = "hour", length.out = 25)
keys <- list(
  autumn, autumn[[1L]] + c(0, 0.25, 0.5), 1e15 + 0:2, c(0.3, 0.1 + 0.2), c("NA", NA, "na"),
  c(NA, NaN, Inf), factor(c("NA", NA)), as.Date("2024-01-01") + c(0, 0.5), c(1i, 1i + 1e-20),
  as.difftime(c(1, 10), units = "mins"), c(1e5, 0.5)
)
draws <- function(key) by(data.frame(key), "key", function(d) runif(1), seed = 1)$value
for (key in keys) {
  dir <- tempfile()
  counts <- by(data.frame(key = rep(key, 2)), "key", nrow, dir = dir)
  expect_identical(counts, data.frame(key, value = 2L))
  expect_equal(anyDuplicated(farm_status(dir)$task), 0L)
  together <- draws(key)
  expect_identical(c(draws(key[1L]), draws(key[2L])), together[1:2])
  before <- options(scipen = 50, OutDec = ",", digits = 3, digits.secs = 3)
  expect_identical(draws(key), together)
  options(before)
}
for (key in keys[1:3]) expect_equal(anyDuplicated(draws(key)), 0L)
expect_identical(by(data.frame(k = c(0, -0)), "k", nrow)$value, 2L)
latin <- c("\u00e9", iconv("\u00e9", "UTF-8", "latin1"))
expect_identical(by(data.frame(latin), "latin", nrow)$value, 2L)
expect_equal(nrow(map(data.frame(k = c("NA", NA)), function(k) 1, key = "k")), 2L)

# A table without rows has no tasks.
expect_identical(by(iris[0L, ], "Species", nrow, order = "Sepal.Width"), iris[0L, 5L, drop = FALSE])
for (key in keys) expect_equal(nrow(map(data.frame(key = key[0L]), identity, key = "key")), 0L)

# A group has the row names and the class that split() gives it.
boxed <- function(d) structure(list(d), class = "box")
groups_of <- function(...) lapply(by(..., boxed)$value, `[[`, 1L)
expect_identical(groups_of(mtcars, "vs"), unname(split(mtcars, mtcars$vs)))
panel <- structure(iris[c(1, 51, 2), ], class = c("panel", "data.frame"), unit = "cm")
expect_identical(groups_of(panel, "Species")[[1L]], `rownames<-`(panel[c(1, 3), ], NULL))

# Groups are sorted as order() sorts them.
set.seed(1)
mixed <- data.frame(
  g = sample(3, 60, TRUE), text = sample(c("b10", "b9", "B", NA), 60, TRUE),
  level = factor(sample(c("x", "y", NA), 60, TRUE), c("y", "x")), number = sample(60)
)
rows <- with(mixed, order(match(g, unique(g)), text, level, number, method = "radix"))
sorted <- by(mixed, "g", function(d) d$number, order = c("text", "level", "number"))
expect_identical(sorted$value, mixed$number[rows])

# What is no table comes back in a list column.
fits <- map(two, function(i) lm(dist ~ poly(speed, i), cars))
expect_equal(lengths(lapply(fits$value, coef)), 2:3)
parts <- map(two, function(i) list(a = i, m = diag(2), r = 1:2, long = seq_len(i^8), f = sqrt))
expect_identical(names(parts), c("i", "a", "m", "r.1", "r.2", "long", "f"))
expect_identical(parts$m, list(diag(2), diag(2)))
expect_identical(parts$long, list(1L, 1:256))
nested <- map(two, function(i) list2DF(list(i = 3:4, items = list(1:3, NULL))))
expect_identical(nested$items, list(1:3, NULL, 1:3, NULL))
expect_identical(nested$i.result, c(3L, 4L, 3L, 4L))
expect_identical(map(two, function(i) list(1, "a"))$value, list(list(1, "a"), list(1, "a")))
expect_identical(
  map(two, function(i) if (i == 1) quote(stop()) else 2)$value, list(quote(stop()), 2)
)
wide <- map(two, function(i) stats::setNames(1:10001, paste0("c", i, "_", 1:10001)))
expect_equal(lengths(wide$value), c(0L, 10001L))

# Columns keep their classes.
money <- function(x) structure(x, class = "money", currency = "EUR")
expect_identical(map(two, function(i) money(i / 2))$value, money(c(0.5, 1)))
paid <- map(two, function(i) if (i == 1) list(a = 1) else list2DF(list(paid = money(c(2, 3)))))
expect_identical(paid$paid, money(c(NA, 2, 3)))
expect_identical(map(two, function(i) list(n = utils::as.roman(i)))$n, utils::as.roman(1:2))
expect_identical(map(two, function(i) logLik(lm(i * 1:3 ~ 1)) * 0)$value, c(0, 0))
versions <- numeric_version(c("1.1", "1.2.3"))
expect_identical(map(two, function(i) list2DF(list(v = versions[i])))$v, versions)
if (requireNamespace("lubridate", quietly = TRUE)) {
  spans <- lubridate::days(1:2)
  expect_identical(by(data.frame(spans), "spans", nrow)$value, c(1L, 1L))
  expect_identical(map(two, function(i) data.frame(span = spans[i]))$span, spans)
}
if (requireNamespace("tsibble", quietly = TRUE)) {
  months <- tsibble::yearmonth("2024 Jan") + 1:2
  expect_equal(map(two, function(i) data.frame(month = months[i]))$month, months)
}

# So do the items of a vector that is spread over columns.
romans <- function(i) stats::setNames(utils::as.roman(c(i, 10L)), c("low", "high"))
expect_silent(spread <- map(two, romans))
expect_identical(spread$low, utils::as.roman(1:2))
expect_identical(map(two, function(i) list(r = unname(romans(i))))$r.2, spread$high)
expect_identical(map(two, function(i) money(c(net = i, tax = 0.5)))$tax, money(c(0.5, 0.5)))

# A class that describes the whole leaves plain numbers, and the call says so unless it is R's own.
expect_silent(summaries <- map(two, function(i) summary(c(0, i))))
expect_identical(summaries$Mean, c(0.5, 1))
expect_identical(map(two, function(i) dist(c(0, i, 5)))$value, c(1, 5, 4, 2, 5, 3))
.S3method("print", "estimate", function(x, ...) cat(x[["mean"]], "+-", x[["se"]]))
dated <- function(i) structure(c(i, 0), class = "dated", days = c(3, 4) - 2 * i)
wholes <- list(
  estimate = function(i) structure(c(mean = i, se = 0), class = "estimate"), dated = dated,
  dated = function(i) list(x = dated(i)), money = function(i) if (i == 1) money(1) else 2,
  money = function(i) structure(i, class = "money", currency = c("EUR", "USD")[[i]])
)
if (requireNamespace("zoo", quietly = TRUE)) {
  wholes$zoo <- function(i) zoo::zoo(c(i, 0), 3:4 - 2 * i)
}
expect_message(cut <- map(two, function(i) noquote(cbind(a = c(i, 0)))), "of class noquote")
expect_identical(cut$a, c(1, 0, 2, 0))
expect_silent(map(two, function(i) stats::ts(diag(2))))
plain <- function(x) if (is.list(x)) lapply(x, plain) else `attributes<-`(x, list(names = names(x)))
for (k in seq_along(wholes)) {
  expect_message(got <- map(two, wholes[[k]]), paste("of class", names(wholes)[[k]]))
  expect_identical(got, map(two, function(i) plain(wholes[[k]](i))))
}

# With failures = "rows" every task is in the table.
flaky <- function(i) if (i == 1) stop("no") else list(status = as.numeric(c("x", "1"))[[i]])
dir <- tempfile()
expect_warning(kept <- map(two, flaky, failures = "rows", dir = dir), "1 of 2 tasks failed")
expect_identical(kept[1:5], data.frame(
  i = 1:2, status.result = c(NA, 1), status = c("error", "ok"),
  message = c("no", "NAs introduced by coercion"), warnings = 0:1
))
expect_identical(suppressWarnings(farm_read(dir, failures = "rows")), kept)
expect_error(map(two, flaky, failures = "row"), "failures must be")

# With seed_by, methods are compared on the same numbers.
design <- expand.grid(method = c("a", "b"), n = c(10, 20))
shared <- map(design, function(n) runif(1), reps = 2, seed_by = "n")
expect_identical(shared$value[shared$method == "a"], shared$value[shared$method == "b"])
expect_equal(length(unique(shared$value)), 4L)
expect_error(by(design, "method", nrow, seed_by = "n"), "seed_by can name only columns of by")

# A function's own argument of one of the newer names still gets its value.
expect_identical(map(two, function(i, failures) i + failures, failures = 2)$value, c(3, 4))
expect_identical(farm_lapply(1, function(x, join) join, join = "left", pool = pool), list("left"))

farm_stop(pool)
