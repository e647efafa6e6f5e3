# A back end for the future package, as its vignette "Future API Backend Specification" describes.
#
# The back end has a `queue`, or NULL while it is stopped, and for each worker its latest task in
# `tasks` and, until that has been collected, its future in `futures`. Lazy futures that resolved()
# has launched while all workers were busy are `waiting`. A task is `abandoned` if it runs on
# without its future.

oldest_future <- "1.40.0"

# At one time, so that a future that relays conditions without pause cannot make resolved() block.
most_news <- 200L

# For what an older future lacks, which R CMD check would miss there.
from_future <- function(name) getExportedValue("future", name)

# A plan that was tweaked twice gives a setting twice, and the later one counts.
start_backend <- function(...) {
  register_backend_methods()
  latest <- !duplicated(...names(), fromLast = TRUE)
  settings <- list(...)[latest]
  backend <- do.call(from_future("FutureBackend"), settings)
  if (is.null(backend$threads)) backend$threads <- 1
  written <- as.list(substitute(list(...)))[-1L][latest]
  if (!identical(written$workers, formals(rankfarm)$workers)) { # or else the pool chooses
    backend$wanted <- if (is.function(settings$workers)) settings$workers() else settings$workers
  }
  backend$futureClasses <- c("RankfarmFuture", "MultiprocessFuture", backend$futureClasses) # nolint
  class(backend) <- c("RankfarmFutureBackend", class(backend))
  start_workers(backend)
  backend
}
attr(start_backend, "tweakable") <- c("workers", "threads")

# A future that is too old calls this, and a newer one calls the factory.
rankfarm <- structure(
  function(..., workers = rankfarm::farm_workers(), threads = 1) {
    if (requireNamespace("future", quietly = TRUE)) {
      version <- package_version(getNamespaceVersion("future")[[1L]])
      if (version >= oldest_future) refuse("rankfarm is not to be called; use plan(rankfarm)")
      refuse(
        "plan(rankfarm) needs future ", oldest_future, " or later, and this is ", format(version),
        "; update it with install.packages(\"future\"), or use farm_cluster() or farm_lapply()"
      )
    }
    refuse("install the future package first, and then use plan(rankfarm)")
  },
  class = c("rankfarm", "multiprocess", "future", "function"), init = TRUE, factory = start_backend,
  tweakable = c("workers", "threads")
)

# NAMESPACE cannot do this, since it would fail wherever an older future lacks these generics.
register_backend_methods <- function() {
  methods <- list(
    launchFuture = launch_future, interruptFuture = interrupt_future, listFutures = list_futures,
    stopWorkers = stop_workers, nbrOfFreeWorkers = count_free_workers,
    nbrOfWorkers = function(evaluator) evaluator$workers
  )
  for (generic in names(methods)) {
    registerS3method(generic, "RankfarmFutureBackend", methods[[generic]], asNamespace("future"))
  }
  registerS3method("resetWorkers", "rankfarm", await_all_futures, asNamespace("future"))
}

start_workers <- function(backend) {
  backend$queue <- open_queue(backend$wanted, backend$threads, namespaces = "future")
  backend$workers <- length(backend$queue$hosts)
  backend$tasks <- backend$futures <- vector("list", backend$workers)
}

# A plan that was put aside may be taken up again, and then starts new workers.
stop_workers <- function(backend, ...) {
  if (!is.null(backend$queue)) collect_futures(backend)
  for (future in active_futures(backend)) interrupt_future(backend, future)
  if (!is.null(backend$queue)) dismiss_pool(backend$queue$pool)
  backend$queue <- NULL
  TRUE
}

running_futures <- function(backend) backend$futures[lengths(backend$futures) > 0L]

active_futures <- function(backend) c(running_futures(backend), backend$waiting)

count_free_workers <- function(evaluator, background = FALSE, ...) {
  collect_futures(evaluator)
  is_abandoned <- function(task) isTRUE(task$abandoned) && is.null(task$result)
  abandoned <- if (!is.null(evaluator$queue)) Filter(is_abandoned, evaluator$tasks)
  evaluator$workers - length(running_futures(evaluator)) - length(abandoned)
}

# A plan has no back end before it is in use.
await_all_futures <- function(x, ...) {
  backend <- attr(x, "backend")
  if (!is.null(backend)) {
    while (count_free_workers(backend) < backend$workers) collect_futures(backend, 0.1)
  }
  invisible(x)
}

list_futures <- function(backend, ...) {
  collect_futures(backend)
  futures <- active_futures(backend)
  list2DF(list(
    counter = vapply(futures, function(future) as.integer(future$uuid[[2L]]), 0L),
    start = vapply(futures, function(future) future$start, 0),
    label = vapply(futures, function(future) c(future$label, NA_character_)[[1L]], ""),
    resolved = logical(length(futures)), future = lapply(futures, list)
  ))
}

tally <- function(backend, event) {
  if (!is.null(backend$counters)) backend$counters[[event]] <- backend$counters[[event]] + 1L
}

# The first, since rank 0's worker answers soonest, or NA. A cancelled task keeps its worker until
# that is confirmed.
free_worker <- function(backend) {
  free <- lengths(backend$futures) == 0L
  for (worker in which(free)) {
    task <- backend$tasks[[worker]]
    if (is.null(task) || !is.null(task$result)) {
      return(worker)
    }
  }
  NA
}

# Whether the user's own call was resolved(), which must not block.
is_being_polled <- function() {
  namespace <- asNamespace("future")
  for (frame in seq_len(sys.nframe())) {
    fun <- sys.function(frame)
    if (identical(environment(fun), namespace)) {
      return(identical(fun, future::resolved))
    }
  }
  FALSE
}

launch_future <- function(backend, future, ...) {
  future$backend <- backend
  future$package <- topenv() # so that an R which reads a copy of the future loads its methods
  collect_futures(backend)
  future$launched_on <- backend
  repeat {
    if (is.null(backend$queue)) start_workers(backend)
    worker <- free_worker(backend)
    if (!is.na(worker) || is_being_polled()) break
    futures <- running_futures(backend)
    collect_futures(backend, 0.1)
    for (other in futures) relay_conditions(other)
  }
  if (is.na(worker)) {
    backend$waiting <- c(backend$waiting, list(future))
    future$state <- "running"
  } else {
    send_future(backend, future, worker)
  }
  tally(backend, "launched")
  invisible(future)
}

# Globals record the frames in which they were found, which would travel whole. A worker only asks
# whether each is the global or the empty environment.
without_frames <- function(globals) {
  where <- attr(globals, "where")
  if (length(where) > 0L) {
    is_kept <- function(env) {
      is.null(env) || identical(env, globalenv()) || identical(env, emptyenv())
    }
    where[!vapply(where, is_kept, NA)] <- list(baseenv())
    attr(globals, "where") <- where
  }
  globals
}

send_future <- function(backend, future, worker) {
  whole <- future$globals
  on.exit(future$globals <- whole)
  globals <- set_apart(backend$queue, without_frames(whole))
  future$globals <- globals$values
  request <- list(
    kind = "future", expression = future::getExpression(future, mc.cores = 1L),
    immediate = attr(future$conditions, "immediateConditionClasses"), gc = isTRUE(future$gc)
  )
  suspendInterrupts({
    future$task <- add_task(backend$queue, worker, request, globals$parcels)
    backend$tasks[[worker]] <- future$task
    backend$futures[[worker]] <- future
    future$worker <- worker
    if (future$state == "created") future$state <- "running"
  })
}

send_waiting <- function(backend) {
  while (length(backend$waiting) > 0L && !is.na(worker <- free_worker(backend))) {
    future <- backend$waiting[[1L]]
    suspendInterrupts({
      backend$waiting <- backend$waiting[-1L]
      tryCatch(send_future(backend, future, worker), error = function(error) {
        fail_future(backend, future, conditionMessage(error))
      })
    })
  }
}

finish_future <- function(backend, future, state, result) {
  future$result <- result
  future$state <- state
  if (is.null(future$worker)) {
    backend$waiting <- Filter(function(other) !identical(other, future), backend$waiting)
  } else {
    backend$futures[future$worker] <- list(NULL)
  }
  tally(backend, "finished")
  if (state == "finished" && !is.null(backend$runtime)) {
    backend$runtime <- backend$runtime + as.numeric(result$finished) - as.numeric(result$started)
  }
}

word_future <- function(future, ...) {
  paste0("Future (", if (is.null(future$label)) future$uuid[[2L]] else future$label, ") ", ...)
}

fail_future <- function(backend, future, why) {
  error <- future::FutureError(word_future(future, "failed: ", why), future = future)
  finish_future(backend, future, "failed", error)
}

# multisession also reports a worker's death as an interruption, and callers catch that class.
take_result <- function(backend, future) {
  task <- future$task
  result <- if (task$result$status == "ok") tryCatch(task_value(task), error = identity)
  task$result$value <- NULL
  if (inherits(result, "FutureResult")) {
    return(finish_future(backend, future, "finished", result))
  }
  why <- if (inherits(result, "error")) conditionMessage(result) else task$result$message
  words <- word_future(future, "failed on ", backend$queue$hosts[[future$worker]], ": ", why)
  crashed <- task$result$status == "crash"
  error <- from_future(if (crashed) "FutureInterruptError" else "FutureError")
  state <- if (crashed) "interrupted" else "failed"
  finish_future(backend, future, state, error(words, future = future))
}

# reset() wipes a future that was cancelled without an interrupt, and does not tell its back end.
forget_wiped_futures <- function(backend) {
  is_ours <- function(future) identical(future$launched_on, backend)
  for (worker in which(lengths(backend$futures) > 0L)) {
    if (is_ours(backend$futures[[worker]])) next
    backend$tasks[[worker]]$abandoned <- TRUE
    backend$futures[worker] <- list(NULL)
  }
  if (length(backend$waiting) > 0L) backend$waiting <- Filter(is_ours, backend$waiting)
}

# Takes in the news, after waiting up to `seconds` for the first. If the workers have ended, so have
# their futures.
collect_futures <- function(backend, seconds = 0) {
  forget_wiped_futures(backend)
  queue <- backend$queue
  ended <- tryCatch(
    if (!is.null(queue)) {
      for (i in seq_len(most_news)) if (!hear_queue(queue, if (i == 1L) seconds else 0)) break
    },
    rankfarm_ended = conditionMessage
  )
  for (future in running_futures(backend)) {
    if (!is.null(future$task$result)) take_result(backend, future)
  }
  if (is.null(ended)) {
    return(send_waiting(backend))
  }
  for (future in active_futures(backend)) fail_future(backend, future, ended)
  backend$queue <- NULL
}

# Each is taken off before it is signalled, since a handler may not return.
relay_conditions <- function(future) {
  task <- future$task
  while (length(task$conditions) > 0L) {
    condition <- task$conditions[[1L]]
    task$conditions <- task$conditions[-1L]
    if (inherits(condition, "warning")) {
      warning(condition)
    } else if (inherits(condition, "message")) {
      message(condition)
    } else {
      signalCondition(condition)
    }
  }
}

interrupt_future <- function(backend, future, ...) {
  if (is.null(future$result)) {
    if (!is.null(future$task)) drop_task(backend$queue, future$task)
    words <- word_future(future, "was canceled")
    error <- from_future("FutureInterruptError")(words, future = future)
    class(error) <- c("FutureCanceledError", class(error))
    finish_future(backend, future, "interrupted", error)
  }
  invisible(future)
}

# A copy of a running future, as on a worker or in a file, can never get its result.
collect_for <- function(future, seconds = 0) {
  if (!.Call(C_pool_is_own, future$backend$queue$handle)) {
    words <- word_future(future, "was copied before its value was collected; call value() first")
    stop(future::FutureError(words, future = future))
  }
  collect_futures(future$backend, seconds)
}

future_is_resolved <- function(x, ...) {
  if (x$state == "created") {
    return(NextMethod())
  }
  if (is.null(x$result)) collect_for(x)
  relay_conditions(x)
  !is.null(x$result) && (x$state != "finished" || NextMethod())
}

future_result <- function(future, ...) {
  if (future$state == "created") future::run(future)
  repeat {
    relay_conditions(future)
    if (!is.null(future$result)) break
    collect_for(future, 0.1)
  }
  if (inherits(future$result, "FutureError")) stop(future$result)
  future$result
}
