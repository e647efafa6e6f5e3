pool <- farm_start(1)
once <- function(fun, ...) farm_lapply(1, fun, ..., pool = pool, on_error = "stop")[[1L]]
before <- names(globalenv())
at_top <- function(code) eval(substitute(code), globalenv())

# Globals are followed through functions, lists, formulas, strings and S3 dispatch.
at_top({
  rate <- 2
  scale_up <- function(x) x * rate
  is_even <- function(n) n == 0 || is_odd(n - 1)
  is_odd <- function(n) n != 0 && is_even(n - 1)
  steps <- list(list(function(x) scale_up(x) + 1))
  heights <- c(1, 3, 5)
  format.parcel <- function(x, ...) "a parcel"
  adder <- function(n) function(x) x + n
  c <- 10
})
expect_equal(once(function(i) scale_up(i)), 2)
at_top(rate <- 3)
expect_equal(once(function(i) scale_up(i)), 3)
expect_true(once(function(i) is_odd(7)))
expect_equal(once(function(i) steps[[1L]][[1L]](i)), 4)
expect_equal(once(function(i, g) g(i), g = scale_up), 3)
expect_equal(farm_lapply(list(scale_up), function(f) f(2), pool = pool), list(6))
expect_equal(once(function(i) coef(lm(heights ~ 1))[[1L]]), 3)
expect_equal(once(function(i, model) coef(lm(model))[[1L]], model = heights ~ 1), 3)
expect_equal(once(function(i) do.call("scale_up", list(i))), 3)
expect_equal(once(function(i) format(structure(i, class = "parcel"))), "a parcel")
expect_equal(once(at_top(adder(rate))), 4)
expect_equal(once(Vectorize(function(i) i * rate)), 3)
expect_equal(once(function(i) c(c, i)), c(10, 1))
expect_equal(once(function(i) rate <- rate + i), 4)
expect_equal(once(function(i) {
  if (i > 1) rate <- 0
  rate
}), 3)
expect_equal(once(function(i) {
  heights[2L] <- 0
  names(steps) <- "first"
  list(heights, names(steps))
}), list(c(1, 0, 5), "first"))
expect_identical(once(function(i) {
  rate <- lapply("heights", nchar)
  rate <- ls(globalenv())
  rate
}), character())
expect_equal(once(function(i, by = rate) i + by), 4)
expect_equal(once(function(i) get(paste0("ra", "te")), export = "rate"), 3)
expect_error(once(identity, export = "absent"), "absent, but there is no such object")

# Of an enclosing frame, only what is used goes along.
enclosing <- function(unused, ...) {
  bulky <- numeric(1e6)
  scale_up <- 5
  once(function(i) {
    if (i > 1) unused
    list(scale_up(scale_up), sum(...), exists(paste0("bul", "ky")))
  })
}
expect_equal(enclosing(, 1, 2), list(15, 3, FALSE))

at_top({
  shape <- function(x) UseMethod("shape")
  shape.numeric <- function(x) "a number" # nolint: object_name_linter.
  methods::setClass("Square", methods::representation(side = "numeric"))
  methods::setGeneric("area", function(x) standardGeneric("area"))
  methods::setMethod("area", "Square", function(x) x@side^2 * rate)
  counter <- methods::setRefClass(
    "Counter",
    fields = list(n = "numeric"), methods = list(step = function() n + scale_up(1))
  )$new(n = 1)
})
expect_identical(once(shape), "a number")
expect_equal(once(function(i) area(new("Square", side = 2))), 12)
expect_equal(once(function(i) counter$step()), 4)
expect_false(once(function(i) methods::isClass("Square")))

# Nothing of one call reaches the next.
once(function(i) {
  assign("left", scale_up(1), globalenv())
  base::options(left.over = TRUE)
  library(splines)
})
probe <- function(i) list(ls(globalenv()), getOption("left.over"), grep("splines", search()))
expect_identical(once(probe), list(character(), NULL, integer()))

# The session's packages, folder, library paths and contrasts are the workers' too.
library(splines)
expect_equal(once(function(i) ncol(bs(1:9, df = 4))), 4L)
detach("package:splines")
expect_true(once(function(i) "package:tools" %in% search(), packages = "tools"))
folder <- normalizePath(tempdir())
home <- setwd(folder)
libraries <- .libPaths()
.libPaths(c(folder, libraries))
settings <- options(contrasts = c("contr.sum", "contr.poly"))
where <- function(i) c(getwd(), .libPaths()[[1L]], getOption("contrasts")[[1L]])
expect_identical(once(where), c(folder, folder, "contr.sum"))
setwd(home)
.libPaths(libraries)
options(settings)
expect_identical(once(where), where(1))

if (requireNamespace("data.table", quietly = TRUE)) {
  table <- data.table::data.table(a = 1:3)
  expect_equal(once(at_top(function(i, table) table[a > 1, sum(a)]), table = table), 5L)
}

rm(list = setdiff(names(globalenv()), before), envir = globalenv())
farm_stop(pool)
