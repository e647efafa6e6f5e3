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
loop_function <- function(expr, variables, envir) {
  formals <- rep(list(quote(expr = )), length(variables)) # nolint: spaces_inside_linter.
  as.function(c(stats::setNames(formals, variables), list(expr)), envir = envir)
}

do_rankfarm <- function(obj, expr, envir, pool) {
  iterator <- iterators::iter(obj)
  iterations <- lapply(as.list(iterator), function(values) values[nzchar(names(values))])
  variables <- unique(unlist(lapply(iterations, names)))
  iterate <- function(values, body) do.call(body, values, quote = TRUE)
  environment(iterate) <- baseenv()

  given <- obj$options$rankfarm
  unknown <- setdiff(names(given), c("seed", "timeout", "memory", "retries", "progress"))
  if (length(unknown) > 0L) refuse(".options.rankfarm has no setting ", unknown[[1L]])
  settings <- list(
    pool = pool, threads = 1, retries = 1, progress = FALSE, fresh = FALSE, keep_results = FALSE,
    retry_failed = FALSE, export = obj$export, packages = obj$packages,
    on_error = if (obj$errorHandling == "stop") "stop" else "warn"
  )
  settings[names(given)] <- given
  request <- read_request(list2env(settings, parent = emptyenv()))
  body <- loop_function(expr, variables, envir)
  collector <- map_items(iterations, iterate, list(body = body), envir, request)

  failures <- failures_of(collector)
  if (request$max_failures && length(failures) > 0L) {
    first <- failures[[1L]]
    stop(simpleError(sprintf("task %.0f failed - \"%s\"", first$task, first$message), expr))
  }
  report_trouble(collector, NULL, length(iterations))
  values <- values_of(collector, failures)
  foreach::makeAccum(iterator)(values, seq_along(values))
  error <- foreach::getErrorValue(iterator)
  if (request$max_failures && !is.null(error)) stop(error) # one that the body returned
  foreach::getResult(iterator)
}
