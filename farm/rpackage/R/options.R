# The session's options and environment variables, as workers get them.

# A worker has its own limits, devices and handlers.
workers_own_options <- c(
  "mc.cores", "Ncpus", "warn", "echo", "error", "device", "device.ask.default", "rankfarm.fetch"
)
workers_own_variables <- "THREAD|^(MC_CORES|TMPDIR|TZ)$"

# A run directory records what workers get, so there these go only if the code asks for them.
is_secret <- function(names) {
  grepl("key|token|secret|passw|pwd|auth|_pat$", names, ignore.case = TRUE)
}

is_data <- function(value) {
  contents <- .Call(C_inspect_contents, value)
  is.null(contents$code) && is.null(contents$unsendable) && (is.atomic(value) || is.list(value))
}

# Those that a resume or a replay may need: the options that change what ordinary code computes or
# spells, those that the code names, and those that start with the name of a package in use.
options_for <- function(needs, packages) {
  usual <- options("contrasts", "na.action", "digits", "scipen", "OutDec", "digits.secs", "width")
  if (getOption("warn") >= 2L) usual$warn <- getOption("warn")
  if (is.null(needs$options) && length(packages) == 0L) {
    return(usual)
  }
  all <- as.list(.Options)
  prefixes <- gsub(".", "", packages, fixed = TRUE)
  wanted <- names(all) %in% needs$options | sub("[._].*", "", names(all)) %in% prefixes
  all <- all[wanted & !names(all) %in% c(names(usual), workers_own_options)]
  c(usual, Filter(is_data, all[order(names(all), method = "radix")]))
}

# All that are light data, serialised. Any package's code may read any of them.
all_options <- function(recorded) {
  now <- list(as.list(.Options), recorded)
  if (!identical(now, session$options_seen)) {
    all <- now[[1L]]
    all <- all[!names(all) %in% workers_own_options & !(recorded & is_secret(names(all)))]
    all <- Filter(function(value) is_data(value) && is_light(value, NULL), all)
    session$options <- serialize(all, NULL, xdr = FALSE)
    session$options_seen <- now
  }
  session$options
}

# Options that hold functions or environments are taken as variables are, if the code names them.
take_coded_options <- function(needs) {
  for (name in setdiff(needs$options, c(workers_own_options, names(needs$coded_options)))) {
    value <- getOption(name)
    if (is.null(value) || is_data(value)) next
    needs$coded_options[[name]] <- take_value(value, needs)
    if (!is.null(needs$unsendable)) needs$coded_options[[name]] <- needs$unsendable <- NULL
  }
}

# Those that the session has set since the pool's first job, and as NA those that it has unset.
changed_variables <- function(needs) {
  now <- .Call(C_inspect_environ, NULL)
  pool <- needs$pool
  if (is.null(pool$environ)) pool$environ <- now
  if (identical(now, pool$environ)) {
    return(NULL)
  }
  changed <- c(setdiff(now, pool$environ), setdiff(pool$environ, now))
  names <- unique(sub("=.*", "", changed, useBytes = TRUE))
  withheld <- grepl(workers_own_variables, names) |
    (needs$record & is_secret(names) & !names %in% needs$options)
  if (!all(withheld)) Sys.getenv(names[!withheld], NA, names = TRUE)
}
