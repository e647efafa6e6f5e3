# Functions that quote their arguments, or look at their caller, see what they see under lapply().
pool <- farm_start(1)
before <- names(globalenv())
farm <- function(...) farm_lapply(..., pool = pool, on_error = "stop")

# `code` is evaluated at the top level, with each of the two as MAP.
same <- function(code) {
  code <- substitute(code)
  with_map <- function(map) eval(do.call(substitute, list(code, list(MAP = map))), globalenv())
  expect_identical(with_map(farm), with_map(lapply), info = deparse1(code))
}

evalq(envir = globalenv(), {
  cyl <- 4
  x <- mtcars[1:20, ]
})
same(MAP(list(mtcars), subset, gear == 4))
same(MAP(list(mtcars), subset, cyl == 4, select = c(mpg, wt)))
same(MAP(list(mtcars), with, base::mean(cyl)))
same(MAP(list(cars), transform, ratio = dist / speed * cyl))
same(MAP(1, function(a, b, ...) list(substitute(list(a, b, ...)), b, ...), letters, 2, z = 1 + 2))
same(MAP(1, function(a, b) a, stop("never used")))
same(MAP(list(diag(2)), `[`, , 1))
same(MAP(list(1:3), function(a, b) b, b = quote(u + v)))
same(MAP(list(quote(nrow(x))), eval))
same(coef(MAP(list(. ~ . + hp), update, object = lm(mpg ~ wt, x))[[1L]]))
same(MAP(list(1:9), t.test)[[1L]]$data.name)
same(MAP(formals(function(a, b = 2) 1), deparse))
same((function(...) MAP(list(mtcars), function(d) nrow(subset(d, ...))))(gear == 4))
same({
  delayedAssign("broken", stop("never used"))
  MAP(1, function(i) if (i > 1) broken else 0)
})

# An argument is evaluated once, in the session.
set.seed(1)
drawn <- farm(1:2, function(i, u) u, stats::runif(1))
set.seed(1)
expect_identical(drawn, rep(list(runif(1)), 2))
expect_error(farm(1, function(i, u) u, no_such_object), "no_such_object")
expect_identical(farm_by(mtcars, "am", subset, subset = cyl == 8, pool = pool)$cyl, rep(8, 14))
expect_identical(farm_map(cars[1, ], function(speed, k) speed * k, k = 1 + 1, pool = pool)$value, 8)

if (requireNamespace("rlang", quietly = TRUE)) {
  evalq(envir = globalenv(), {
    within_data <- function(data, code) rlang::eval_tidy(rlang::enquo(code), data)
  })
  same(local({
    k <- 2
    MAP(list(mtcars), within_data, sum(sum(cyl), k))
  }))
  same(lapply(c(1, 1e5), function(size) {
    k <- 2
    embracing <- function(code, bulk) MAP(length(bulk), function(i) within_data(cars, {{ code }}))
    embracing(max(speed) * k, numeric(size))
  }))
}

rm(list = setdiff(names(globalenv()), before), envir = globalenv())
farm_stop(pool)
