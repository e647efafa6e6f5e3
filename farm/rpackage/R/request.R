# The arguments that all farm calls share.

# Each with its default; the verbs' signatures repeat those for their help pages.
shared_arguments <- list(
  seed = NULL, timeout = NULL, memory = NULL, retries = 1, reps = NULL, dir = NULL, pool = NULL,
  workers = NULL, threads = 1, export = NULL, packages = NULL, progress = FALSE, fresh = FALSE,
  keep_results = FALSE, retry_failed = FALSE, join = FALSE, rerun = NULL, on_error = "warn"
)

# Version 0.1.0 lacked these, and passed arguments of such names on to FUN.
newer_arguments <- c("join", "seed_by", "rerun", "failures")

# The start of a job, for the verb that calls this. A FUN that has an argument of a newer name
# still gets its value, and the verb then has its default.
verb_job <- function(fun, verb = sys.parent(), caller = parent.frame(2L)) {
  frame <- sys.frame(verb)
  job <- c(list(fun = fun, caller = caller), read_dots(frame))
  for (name in newer_arguments[newer_arguments %in% names(formals(fun))]) {
    if (name %in% names(frame) && !eval(call("missing", as.name(name)), frame)) {
      job$arguments[name] <- list(frame[[name]])
      length(job$written) <- length(job$arguments)
      frame[[name]] <- formals(sys.function(verb))[[name]]
    }
  }
  job
}

wants_failure_rows <- function(failures) {
  if (!identical(failures, "rows") && !identical(failures, "omit")) {
    refuse("failures must be \"omit\" or \"rows\"")
  }
  failures == "rows"
}

# Checks them. `frame` is the call's environment; what it lacks has its default.
read_request <- function(frame) {
  request <- mget(names(shared_arguments), frame, ifnotfound = shared_arguments)
  request$max_failures <- identical(request$on_error, "stop")
  request$deadline <- job_deadline()
  request$seed_given <- TRUE
  check_request(request)
  if (!request$max_failures && !identical(request$on_error, "warn")) {
    refuse("on_error must be \"warn\" or \"stop\"")
  }
  timeout <- request$timeout
  if (!is.null(timeout)) {
    if (inherits(timeout, "difftime")) timeout <- as.numeric(timeout, units = "secs")
    request$timeout <- as_limit(timeout, "timeout", "seconds")
  }
  if (!is.null(request$memory)) request$memory <- as_limit(request$memory, "memory", "bytes")
  if (!is.null(request$dir)) request$dir <- as_folder(request$dir)
  if (is.null(request$seed)) {
    # It is drawn also when a resume has no use for it, so that the session's later draws agree.
    request$seed <- ceiling(runif(1L, 0, .Machine$integer.max))
    request$seed_given <- is.null(request$dir)
  }
  if (!is.null(request$rerun)) request$rerun <- rerun_conditions(request$rerun, request$dir)
  request
}

# As rundir/rerun.h has them.
rerun_conditions <- function(rerun, dir) {
  if (is.null(dir)) refuse("rerun needs dir, the folder whose results are to be replaced")
  if (is.character(rerun) && is.null(names(rerun)) && all(grepl("=", rerun, fixed = TRUE))) {
    return(rerun)
  }
  usable <- vapply(rerun, function(values) is.atomic(values) && length(values) > 0L, NA)
  if (sum(nzchar(names(rerun))) < length(rerun) || !all(usable)) {
    refuse("rerun must name columns and their values, as in list(method = \"lasso\")")
  }
  values <- unlist(lapply(rerun, spell_exactly))
  paste0(rep(names(rerun), lengths(rerun)), "=", values, recycle0 = TRUE)
}

spell_exactly <- function(values) {
  if (is.double(values) && !is.object(values)) sprintf("%.17g", values) else as.character(values)
}

check_request <- function(request) {
  if (!is.null(request$seed)) check_whole(request$seed, "seed", -2^53, 2^53)
  if (!is.null(request$reps)) check_whole(request$reps, "reps", 1)
  if (!is.null(request$export)) check_names(request$export, "export")
  if (!is.null(request$packages)) check_names(request$packages, "packages")
  check_whole(request$retries, "retries", 0)
  check_flags(request[c("progress", "fresh", "keep_results", "retry_failed", "join")])
  if (request$fresh && request$keep_results) refuse("fresh and keep_results do not go together")
  if (!is.null(request$pool)) {
    check_pool(request$pool)
    if (!is.null(request$workers) || !is_number(request$threads) || request$threads != 1) {
      refuse("a pool has its own workers and threads; give them to farm_start()")
    }
  }
}
