if (!requireNamespace("future", quietly = TRUE)) exit_file("future is not installed")
options(parallelly.slurm_expand_nodelist.manual = TRUE) # or counting cores looks for a Slurm
library(future)
if (packageVersion("future") < "1.40.0") {
  expect_error(plan(rankfarm), "needs future 1.40.0 or later")
  exit_file("future is too old for the rest")
}

plan(rankfarm, workers = 2)
expect_equal(nbrOfWorkers(), 2L)
expect_error(rankfarm(1), "use plan\\(rankfarm\\)")

# A future that runs until the test lets it end.
gate <- tempfile()
gated <- function(first = NULL) {
  unlink(gate)
  future(substitute = FALSE, bquote({
    .(first)
    while (!file.exists(.(gate))) Sys.sleep(0.02)
    "through"
  }))
}

held <- gated()
expect_false(resolved(held))
expect_equal(nbrOfFreeWorkers(), 1L)
expect_equal(nrow(listFutures(plan("backend"))), 1L)
expect_stdout(print(plan("backend")), "RankfarmFutureBackend")
expect_identical(value(future(6 * 7)), 42)

# A crash or a cancellation ends that future alone.
crashed <- future(tools::pskill(Sys.getpid(), 11L))
expect_error(value(crashed), "SIGSEGV", class = "FutureError")
expect_true(resolved(crashed))
expect_error(value(future(quit())), "quit\\(\\) was called", class = "FutureError")
interrupted <- future(tools::pskill(Sys.getpid(), tools::SIGINT) + Sys.sleep(60))
expect_error(value(interrupted), class = "FutureInterruptError")
endless <- cancel(future(Sys.sleep(600)))
expect_true(resolved(endless))
expect_error(value(endless), class = "FutureInterruptError")
expect_error(value(endless), class = "FutureInterruptError")
expect_identical(value(future("next")), "next")
file.create(gate)
expect_identical(value(held), "through")
expect_equal(nbrOfFreeWorkers(), 2L)
expect_identical(value(cancel(future(1), interrupt = FALSE)), 1)
expect_identical(value(reset(held)), "through")

# resolved() launches a lazy future, and does not wait for a worker to do so.
busy <- list(gated(), gated())
lazy <- lapply(1:3, function(i) future(i, lazy = TRUE))
expect_identical(resolved(lazy), logical(3L))
expect_identical(lazy[[1L]]$state, "running")
expect_equal(c(nbrOfFreeWorkers(), nrow(listFutures(plan("backend")))), c(0L, 5L))
expect_error(reset(lazy[[1L]]), class = "FutureError")
expect_error(value(cancel(lazy[[2L]])), class = "FutureInterruptError")
file.create(gate)
expect_identical(value(c(lazy[-2L], busy)), list(1L, 3L, "through", "through"))

# A future that was cancelled but not interrupted can be reset. Its old run keeps its worker.
busy <- list(gated(), gated())
queued <- future("in line", lazy = TRUE)
expect_false(resolved(queued))
for (one in c(busy[1L], queued)) reset(cancel(one, interrupt = FALSE))
expect_equal(c(nbrOfFreeWorkers(), nrow(listFutures(plan("backend")))), c(0L, 1L))
expect_false(resolved(busy[[1L]]))
file.create(gate)
resetWorkers(plan())
expect_equal(nbrOfFreeWorkers(), 2L)
expect_identical(c(queued$state, busy[[1L]]$state), c("created", "finished"))
expect_identical(value(c(queued, busy)), list("in line", "through", "through"))

# Workers map one copy of a large global, and the session's future keeps its own.
big <- runif(1e6)
sharing <- lapply(1:2, function(i) {
  own <- runif(2e3)
  future({
    lines <- grep("rankfarm-data", readLines("/proc/self/maps"), value = TRUE)
    list(sum(big) + 0 * own[[1L]], unique(vapply(strsplit(lines, " +"), `[[`, "", 5L)))
  })
})
seen <- unique(value(sharing))
expect_identical(lengths(list(seen, seen[[1L]][[2L]])), c(1L, 1L))
expect_identical(seen[[1L]][[1L]], sum(big))
expect_identical(sharing[[1L]]$globals$big, big)

# What future checks on the workers reaches the session.
misuse <- function(code, what) {
  before <- options(structure(list("error"), names = paste0("future.", what, ".onMisuse")))
  on.exit(options(before))
  class(tryCatch(value(future(code, substitute = FALSE)), error = identity))[[1L]]
}
expect_identical(misuse(quote(runif(1)), "rng"), "RngFutureError")
expect_identical(
  misuse(quote(assign("a", 1, globalenv())), "globalenv"), "GlobalEnvMisuseFutureError"
)
expect_identical(
  misuse(quote(kept <- file(tempfile(), "w")), "connections"), "ConnectionMisuseFutureError"
)
expect_identical(misuse(quote(pdf(NULL)), "devices"), "DeviceMisuseFutureError")
expect_error(value(future(1, packages = "no.such.package")), "no.such.package")

# A copy of a future has its value, on a worker or in another session, once that was collected.
early <- gated()
expect_error(value(future(value(early))), "copied before its value", class = "FutureError")
file.create(gate)
invisible(value(early))
expect_identical(value(future(list(resolved(early), value(early)))), list(TRUE, "through"))
saveRDS(early, saved <- tempfile())
reader <- c("-e", shQuote("cat(future::value(readRDS(commandArgs(TRUE))))"), shQuote(saved))
expect_identical(system2(file.path(R.home("bin"), "Rscript"), reader, stdout = TRUE), "through")

# The first error of a list ends the others.
pair <- list(gated(), future(stop("first")))
expect_error(value(pair), "^first$")
expect_true(all(resolved(pair)))

# All that a future shows is what it shows under plan(sequential).
observe <- function(code) {
  seen <- list()
  keep <- function(condition) {
    seen[[length(seen) + 1L]] <<- list(class(condition), conditionMessage(condition))
    tryInvokeRestart(if (inherits(condition, "warning")) "muffleWarning" else "muffleMessage")
  }
  set.seed(1)
  output <- capture.output(value <- withCallingHandlers(
    tryCatch(withVisible(eval(code, new.env(parent = globalenv()))), error = function(e) {
      list(class(e), conditionMessage(e), e$extra)
    }),
    warning = keep, message = keep
  ))
  list(value, output, seen, .Random.seed)
}
programs <- expression(
  value(future({
    print(1:3)
    message("one")
    warning("two")
    cat("no newline")
    invisible(4)
  })),
  value(future(stop(errorCondition("no luck", class = "unlucky", extra = 1:3)))),
  value(future(message("unheard"), conditions = character())),
  value(future(cat("unseen"), stdout = FALSE)),
  value(lapply(1:5, function(i) future(rnorm(i), seed = TRUE, lazy = i > 2))),
  value(future(list(class(plan())[[2L]], nbrOfWorkers(), value(future(1))))),
  value(future(bs(1:5)[, 1], packages = "splines")),
  (function(...) value(future(sum(...))))(1, 2, 3),
  (function(...) value(future(sum(...))))(rep(0.5, 1e6), 2),
  value(future(
    list(message("no"), warning("yes"), signalCondition(simpleCondition("too")))[[1L]],
    conditions = structure("condition", exclude = "message")
  )),
  value(futureCall(function(x, y) x * y, list(rep(2, 1e4), y = 3))),
  value(list(future(1), future(2)), reduce = `+`),
  (function(a) {
    b %<-% (a * 2)
    a <- 0
    b
  })(4)
)
if (requireNamespace("future.apply", quietly = TRUE)) {
  programs <- c(programs, expression(
    future.apply::future_lapply(c(a = 1, b = 2, c = 3), runif, future.seed = 42),
    future.apply::future_lapply(1:2, function(i, x) x[[i]], x = runif(1e6)),
    future.apply::future_mapply(function(x, y) message(x, y), 1:4, letters[1:4]),
    future.apply::future_sapply(1:6, function(i) print(i) / 2, future.scheduling = Inf)
  ))
}
if (requireNamespace("furrr", quietly = TRUE)) {
  programs <- c(programs, expression(
    furrr::future_map_dbl(1:7, ~ rnorm(1, .x), .options = furrr::furrr_options(seed = 3)),
    furrr::future_imap(list(a = 1, b = 2), function(x, name) paste(name, x))
  ))
}
on_farm <- lapply(programs, observe)

# Neither variables nor options reach a worker's next future.
value(future(list(assign("left", 1, globalenv()), options(digits = 3))))
expect_identical(value(future(list(exists("left"), getOption("digits")))), list(FALSE, 7L))

# Progress arrives while the future runs, and once.
news <- structure(list(message = "half"), class = c("news", "immediateCondition", "condition"))
count <- 0L
withCallingHandlers(news = function(condition) count <<- count + file.create(gate), {
  talking <- gated(call("signalCondition", news))
  expect_identical(value(talking), "through")
  value(talking)
})
expect_identical(count, 1L)
if (requireNamespace("progressr", quietly = TRUE)) {
  steps <- 0L
  progressr::with_progress(enable = TRUE, handlers = progressr::handler_void(), {
    step <- progressr::progressor(3L)
    withCallingHandlers(
      value(lapply(1:3, function(i) future(step()))),
      progression = function(condition) steps <<- steps + 1L
    )
  })
  expect_identical(steps, 3L)
}

# Leaving the plan ends its futures, and returning to it starts new workers.
left <- gated()
before <- plan(sequential)
expect_error(value(left), class = "FutureError")
for (i in seq_along(programs)) {
  expect_identical(on_farm[[i]], observe(programs[[i]]), info = deparse(programs[[i]])[[1L]])
}
detach("package:splines") # which a sequential future attached; R CMD check runs all tests in one R
plan(before)
expect_true(value(future(Sys.getpid())) != Sys.getpid())

plan(plan(), workers = function() 1L)
expect_equal(nbrOfWorkers(), 1L)
expect_identical(eval(formals(rankfarm)$workers), farm_workers())
for (workers in list(0, NA_integer_, TRUE, NA_character_)) {
  expect_error(plan(rankfarm, workers = workers), "workers must be a whole number")
}

# The rest of a nested plan is the workers'.
plan(list(tweak(rankfarm, workers = 1), tweak(rankfarm, workers = 2)))
expect_silent(inner <- value(future(list(nbrOfWorkers(), inherits(plan(), "rankfarm")))))
expect_identical(inner, list(2L, TRUE))

# The settings that every back end has.
expect_silent(plan(rankfarm, workers = 1, interrupts = FALSE, maxSizeOfObjects = 1000))
expect_error(future(sum(big)), class = "FutureError")
expect_identical(value(cancel(future(Sys.sleep(0.1)))), NULL)
plan(sequential)
