# Checks of arguments, and the wording of messages.

refuse <- function(...) stop(paste0(...), call. = FALSE)

count_text <- function(count) format(count, big.mark = ",", scientific = FALSE, trim = TRUE)

counted <- function(count, noun) paste0(count_text(count), " ", noun, if (count != 1) "s")

is_number <- function(x) is.numeric(x) && length(x) == 1L && !is.na(x)

check_whole <- function(x, name, least, most = .Machine$integer.max) {
  if (!is_number(x) || x != trunc(x) || x < least || x > most) {
    refuse(name, " must be a whole number from ", count_text(least), " to ", count_text(most))
  }
}

check_flags <- function(flags) {
  for (name in names(flags)) {
    x <- flags[[name]]
    if (!is.logical(x) || length(x) != 1L || is.na(x)) refuse(name, " must be TRUE or FALSE")
  }
}

check_names <- function(x, name) {
  if (!is.null(x) && (!is.character(x) || anyNA(x) || !all(nzchar(x)))) {
    refuse(name, " must be a character vector of names")
  }
}

as_folder <- function(dir) {
  if (!is.character(dir) || length(dir) != 1L || is.na(dir) || !nzchar(dir)) {
    refuse("dir must be the path of one folder")
  }
  path.expand(dir)
}

# 0 is no limit.
as_limit <- function(x, name, unit) {
  if (!is_number(x) || x <= 0) refuse(name, " must be a positive number of ", unit)
  if (x < 2^62) x else 0
}

# A job script sets this, in seconds since 1970.
job_deadline <- function() {
  text <- Sys.getenv("RANKFARM_DEADLINE")
  if (!nzchar(text)) {
    return(0)
  }
  deadline <- suppressWarnings(as.numeric(text))
  if (is.na(deadline)) refuse("RANKFARM_DEADLINE is \"", text, "\", not seconds since 1970")
  deadline
}

# The arguments that all farm calls share, checked. `frame` is the call's.
read_request <- function(frame) {
  request <- list(
    seed = frame$seed, timeout = frame$timeout, memory = frame$memory, retries = frame$retries,
    reps = frame$reps, dir = frame$dir, pool = frame$pool, workers = frame$workers,
    threads = frame$threads, export = frame$export, packages = frame$packages,
    progress = frame$progress, fresh = frame$fresh, keep_results = frame$keep_results,
    retry_failed = frame$retry_failed, max_failures = identical(frame$on_error, "stop"),
    deadline = job_deadline(), seed_given = TRUE
  )
  check_request(request)
  if (!request$max_failures && !identical(frame$on_error, "warn")) {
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
    request$seed_given <- is.null(request$dir) || request$fresh ||
      !file.exists(file.path(request$dir, "run.json"))
  }
  request
}

check_request <- function(request) {
  if (!is.null(request$seed)) check_whole(request$seed, "seed", -2^53, 2^53)
  if (!is.null(request$reps)) check_whole(request$reps, "reps", 1)
  if (!is.null(request$export)) check_names(request$export, "export")
  if (!is.null(request$packages)) check_names(request$packages, "packages")
  check_whole(request$retries, "retries", 0)
  check_flags(request[c("progress", "fresh", "keep_results", "retry_failed")])
  if (request$fresh && request$keep_results) refuse("fresh and keep_results do not go together")
  if (!is.null(request$pool)) {
    check_pool(request$pool)
    if (!is.null(request$workers) || !is_number(request$threads) || request$threads != 1) {
      refuse("a pool has its own workers and threads; give them to farm_start()")
    }
  }
}
