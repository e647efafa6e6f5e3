# X and FUN are lapply()'s names, and stay clear of those in `...`.
# nolint start: object_name_linter.
farm_lapply <- function(X, FUN, ..., workers = NULL, threads = 1, pool = NULL, seed = NULL,
                        timeout = NULL, memory = NULL, retries = 1, on_error = "warn", dir = NULL,
                        fresh = FALSE, keep_results = FALSE, retry_failed = FALSE, export = NULL,
                        packages = NULL, progress = interactive(), join = FALSE) {
  # nolint end
  job <- verb_job(match.fun(FUN))
  items <- if (!is.vector(X) || is.object(X)) as.list(X) else X
  request <- read_request(environment())
  collector <- map_items(items, job$fun, job$arguments, job$caller, request, job["written"])
  if (is.null(collector$failures) && collector$warned[[1L]] == 0) {
    return(`names<-`(collector$values, names(items)))
  }
  failures <- failures_of(collector)
  report_trouble(collector, failures, length(items), stops = request$max_failures)
  `names<-`(values_of(collector, failures), names(items))
}

# Returns the collector. `more` has further members of the job.
map_items <- function(items, fun, arguments, caller, request, more = NULL) {
  collector <- .Call(C_collector_new, length(items))
  if (length(items) == 0L) {
    return(collector)
  }
  scalars <- is.atomic(items)
  if (is.complex(items) || is.raw(items) || is.expression(items)) items <- as.list(items)
  job <- list(
    fun = fun, arguments = arguments, caller = caller, settings = c("the kind of call" = "lapply"),
    table = list(rows = length(items), columns = list(x = items), shown = scalars)
  )
  run_job(c(job, more), request, function(run) .Call(C_run_collect, run, collector), collector)
  load_methods_for(collector$values)
  collector
}
