# Checks of arguments, and the wording of messages.

refuse <- function(...) stop(paste0(...), call. = FALSE)

count_text <- function(count) format(count, big.mark = ",", scientific = FALSE, trim = TRUE)

counted <- function(count, noun) paste0(count_text(count), " ", noun, if (count != 1) "s")

is_number <- function(x) is.numeric(x) && length(x) == 1L && !is.na(x)

check_whole <- function(x, name, least, most = .Machine$integer.max, optional = FALSE) {
  if (optional && is.null(x)) {
    return()
  }
  if (!is_number(x) || x != trunc(x) || x < least || x > most) {
    refuse(name, " must be a whole number from ", count_text(least), " to ", count_text(most))
  }
}

check_flag <- function(x, name) {
  if (!is.logical(x) || length(x) != 1L || is.na(x)) refuse(name, " must be TRUE or FALSE")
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
  if (is.null(x)) {
    return(0)
  }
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
  seed <- frame$seed
  timeout <- frame$timeout
  dir <- frame$dir
  check_whole(seed, "seed", -2^53, 2^53, optional = TRUE)
  check_whole(frame$retries, "retries", 0)
  check_whole(frame$reps, "reps", 1, optional = TRUE)
  check_names(frame$export, "export")
  check_names(frame$packages, "packages")
  check_flag(frame$progress, "progress")
  check_flag(frame$fresh, "fresh")
  check_flag(frame$keep_results, "keep_results")
  check_flag(frame$retry_failed, "retry_failed")
  stops <- identical(frame$on_error, "stop")
  if (!stops && !identical(frame$on_error, "warn")) refuse("on_error must be \"warn\" or \"stop\"")
  if (frame$fresh && frame$keep_results) refuse("fresh and keep_results do not go together")
  if (!is.null(frame$pool)) {
    check_pool(frame$pool)
    if (!is.null(frame$workers) || !isTRUE(frame$threads == 1)) {
      refuse("a pool has its own workers and threads; give them to farm_start()")
    }
  }
  if (inherits(timeout, "difftime")) timeout <- as.numeric(timeout, units = "secs")
  if (!is.null(dir)) dir <- as_folder(dir)
  list(
    # It is drawn also when a resume has no use for it, so that the session's later draws agree.
    seed = if (is.null(seed)) sample.int(.Machine$integer.max, 1L) else seed,
    seed_given = !is.null(seed) || is.null(dir) || frame$fresh ||
      !file.exists(file.path(dir, "run.json")),
    timeout = as_limit(timeout, "timeout", "seconds"),
    memory = as_limit(frame$memory, "memory", "bytes"),
    deadline = job_deadline(), retries = frame$retries, reps = frame$reps, max_failures = stops,
    fresh = frame$fresh, keep_results = frame$keep_results, retry_failed = frame$retry_failed,
    progress = frame$progress, dir = dir, pool = frame$pool, workers = frame$workers,
    threads = frame$threads, export = frame$export, packages = frame$packages
  )
}
