# A back end for foreach's %dopar%.

# nolint start: object_name_linter. All of foreach's back ends are named so.
registerDoRankfarm <- function(workers = NULL, threads = 1, pool = NULL) {
  # nolint end
  if (!requireNamespace("foreach", quietly = TRUE)) refuse("install the foreach package first")
  if (inherits(workers, "rankfarm_pool")) pool <- workers
  own <- is.null(pool)
  if (own) pool <- farm_start(workers, threads) else check_pool(pool)
  if (!is.null(session$foreach) && !identical(session$foreach, pool)) dismiss_pool(session$foreach)
  if (!identical(session$foreach, pool)) session$foreach <- if (own) pool
  foreach::setDoPar(do_rankfarm, pool, function(pool, item) {
    switch(item,
      workers = pool$workers,
      name = "doRankfarm",
      version = getNamespaceVersion("rankfarm")[[1L]]
    )
  })
  invisible(pool)
}

# A function of one iteration's variables, which evaluates the loop's body where the loop stands.
# It makes them plain variables, so that substitute() gives their values and not how they came.
loop_function <- function(expr, variables, envir) {
  formals <- rep(list(quote(expr = )), length(variables)) # nolint: spaces_inside_linter.
  assignments <- lapply(variables, function(name) call("<-", as.name(name), as.name(name)))
  body <- as.call(c(quote(`{`), assignments, list(expr)))
  as.function(c(stats::setNames(formals, variables), list(body)), envir = envir)
}

# What `.options.rankfarm` may hold. `.errorhandling` takes the place of `on_error`.
loop_options <- c(
  "dir", "seed", "timeout", "memory", "retries", "progress", "fresh", "keep_results",
  "retry_failed", "join", "export", "packages", "workers", "threads", "pool"
)

loop_request <- function(obj, pool) {
  given <- obj$options$rankfarm
  if (sum(nzchar(names(given))) < length(given) || !is.null(given) && !is.list(given)) {
    refuse(".options.rankfarm must be a list with names, as in list(dir = \"loop\")")
  }
  for (name in setdiff(names(given), loop_options)) {
    refuse(".options.rankfarm has no setting ", name, "; there are ", toString(loop_options))
  }
  given <- list2env(as.list(Filter(Negate(is.null), given)), parent = emptyenv())
  if (!any(c("workers", "threads", "pool") %in% names(given))) given$pool <- pool
  given$export <- c(obj$export, given$export)
  given$packages <- c(obj$packages, given$packages)
  given$on_error <- if (obj$errorHandling == "stop") "stop" else "warn"
  read_request(given)
}

do_rankfarm <- function(obj, expr, envir, pool) {
  request <- loop_request(obj, pool)
  iterator <- iterators::iter(obj)
  # Of nested loops that share a variable's name, the outer one's counts, as with %do%.
  iterations <- lapply(as.list(iterator), function(values) {
    values[nzchar(names(values)) & !duplicated(names(values))]
  })
  variables <- unique(unlist(lapply(iterations, names)))
  iterate <- function(values, body) {
    do.call(body, lapply(values, function(x) if (is.language(x)) call("quote", x) else x))
  }
  environment(iterate) <- baseenv()
  body <- loop_function(expr, variables, envir)
  collector <- map_items(iterations, iterate, list(body = body), envir, request, list(
    withheld = obj$noexport, broad_export = TRUE, setup = list(generator = RNGkind())
  ))

  fail <- function(task, why) {
    stop(simpleError(sprintf("task %.0f failed - \"%s\"", task, why), expr))
  }
  failures <- failures_of(collector)
  if (request$max_failures && length(failures) > 0L) {
    fail(failures[[1L]]$task, failures[[1L]]$message)
  }
  report_trouble(collector, NULL, length(iterations))
  values <- values_of(collector, failures)
  foreach::makeAccum(iterator)(values, seq_along(values))
  error <- foreach::getErrorValue(iterator) # one that the body returned
  if (request$max_failures && !is.null(error)) {
    fail(foreach::getErrorIndex(iterator), conditionMessage(error))
  }
  foreach::getResult(iterator)
}
