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
expect_equal(once(function(i, by = rate) i + by), 4)
expect_equal(once(function(i) get(paste0("ra", "te")), export = "rate"), 3)
expect_error(once(identity, export = "absent"), "absent, but there is no such object")

# A variable that no code names is fetched, and only if a task uses it.
at_top({
  reads <- 0
  makeActiveBinding("costly", function() reads <<- reads + 1, globalenv())
})
expect_equal(once(function(i) get(paste0("ra", "te"))), 3)
expect_equal(once(function(i) globalenv()[[paste0("ra", "te")]]), 3)
expect_identical(once(function(i) ls(globalenv())), ls(globalenv()))
expect_equal(globalenv()$reads, 0)
in_fork <- function(i) parallel::mccollect(parallel::mcparallel(get(paste0("ra", "te"))))[[1L]]
expect_true(grepl("variable rate was not sent.*export = \"rate\"", once(in_fork)))

enclosing <- function(unused, size, ...) {
  bulky <- numeric(size)
  scale_up <- 5
  cars <- subset(cars, speed > 15)
  fit <- lm(dist ~ speed, cars)
  function(i) {
    if (i > 1) unused
    bulk <- length(get(paste0("bul", "ky")))
    list(scale_up(scale_up), sum(...), bulk, coef(update(fit, subset = -i)))
  }
}
for (size in c(1, 1e6)) {
  fun <- enclosing(, size, 1, 2)
  expect_identical(once(fun), fun(1))
}

# A closure that comes back has no worker to fetch for it.
returning <- function(bulky) function(i) function() get(paste0("bul", "ky"))
bulky <- numeric(1e6)
expect_error(once(returning(bulky))(), "variable bulky was not sent")

# What works only in this process is refused before any task runs, unless nothing uses it.
at_top({
  log <- file(tempfile(), "w")
  config <- list(sink = log)
  address <- getDLLRegisteredRoutines("stats")$.Call$cor$address
  compiled <- eval(bquote(function(x) .Call(.(address), x)))
})
expect_error(once(function(i) writeLines("x", log)), "^log is or holds a connection.*init = ")
expect_error(once(function(i) config$sink), "^config is or holds a connection")
expect_error(once(function(i) compiled(i)), "^compiled is or holds a compiled function")
expect_error(once(compiled), "^FUN is or holds a compiled function")
expect_error(once(function(i, to) i, to = log), "^the argument to is or holds a connection")
expect_error(once(local({
  own <- log
  function(i) isOpen(own)
})), "^own is or holds a connection")
expect_error(once(function(i) get(paste0("con", "fig"))), "task 1 failed: config is or holds")
expect_equal(once(function(i) log(i)), 0)
expect_true(once(function(i, to) isOpen(to), to = stderr()))
close(log)

if (requireNamespace("R6", quietly = TRUE)) {
  at_top({
    parent <- R6::R6Class("Parent", public = list(scale = function(k) rate * k))
    child <- R6::R6Class("Child", inherit = parent)
  })
  expect_equal(once(function(i) child$new()$scale(2)), 6)
}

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
expect_equal(once(function(i) get(paste0("ar", "ea"))(do.call("new", list("Square", side = 1)))), 3)
expect_true(once(function(i) isClass("Square")))

expect_equal(farm_lapply("Square", methods::new, side = 3, pool = pool)[[1L]]@side, 3)

# An active binding gives a new value at each use.
at_top(makeActiveBinding("noise", function() runif(rate), globalenv()))
expect_true(once(function(i) length(noise) == 3 && !identical(noise, noise)))
expect_false(once(function(i) identical(get(paste0("noi", "se")), get(paste0("noi", "se")))))

# Nothing of one call reaches the next.
once(function(i) {
  assign("left", scale_up(1), globalenv())
  base::options(left.over = TRUE)
  library(splines)
})
probe <- function(i) list(exists("left"), getOption("left.over"), grep("splines", search()))
expect_identical(once(probe), list(FALSE, NULL, integer()))

# The session's packages, folder, library paths and contrasts are the workers' too.
library(splines)
expect_equal(once(function(i) ncol(bs(1:9, df = 4))), 4L)
expect_equal(once(function(i) ncol(do.call(paste0("n", "s"), list(1:9, df = 2)))), 2L)
detach("package:splines")
expect_true(once(function(i) "package:tools" %in% search(), packages = "tools"))
folder <- normalizePath(tempdir())
home <- setwd(folder)
libraries <- .libPaths()
.libPaths(c(folder, libraries))
settings <- options(contrasts = c("contr.sum", "contr.poly"), study.arm = "b")
where <- function(i) c(getwd(), .libPaths()[[1L]], .Options$contrasts[[1L]], getOption("study.arm"))
expect_identical(once(where), c(folder, folder, "contr.sum", "b"))
setwd(home)
.libPaths(libraries)
options(settings)
expect_identical(once(where), where(1))

if (requireNamespace("data.table", quietly = TRUE)) {
  table <- data.table::data.table(a = 1:3)
  expect_equal(once(at_top(function(i, table) table[a > 1, sum(a)]), table = table), 5L)
  widen <- function(table) names(data.table::set(table, j = "b", value = 0))
  expect_identical(farm_lapply(list(table), widen, pool = pool), list(c("a", "b")))
  expect_identical(once(function(i, given) widen(given), given = table), c("a", "b"))
  expect_identical(once(function(i) widen(table)), c("a", "b"))
  at_top(narrow <- data.table::data.table(a = 1))
  expect_identical(once(function(i) widen(get(paste0("nar", "row")))), c("a", "b"))
}

lookup <- utils::hashtab()
for (letter in letters) lookup[[letter]] <- toupper(letter)
expect_identical(
  once(function(i) vapply(letters, function(key) lookup[[key]], "")), sapply(letters, toupper)
)

if (requireNamespace("rlang", quietly = TRUE)) {
  aborting <- function(i) rlang::abort("no", class = "own", dose = 2)
  expect_identical(capture.output(failure <- tryCatch(once(aborting), own = identity)), character())
  expect_identical(failure$dose, 2)
}

rm(list = setdiff(names(globalenv()), before), envir = globalenv())
farm_stop(pool)
