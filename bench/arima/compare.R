# Times rankfarm's ARIMA beside forecast::auto.arima, and measures how well they agree.
usage <- "usage: Rscript compare.R BUILD SERIES.csv [--reference=FILE] [--future=FILE]
                         [--sample=30] [--horizon=N] [--frequency=N]
BUILD is a build folder after `make bench-arima`. See docs/arima.md for the files."
rounds <- 5L

parse_arguments <- function(words) {
  flag <- startsWith(words, "--")
  pattern <- "^--(reference|future|sample|horizon|frequency)=(.+)$"
  if (sum(!flag) != 2L || !all(grepl(pattern, words[flag]))) stop(usage, call. = FALSE)
  given <- as.list(sub(pattern, "\\2", words[flag]))
  names(given) <- sub(pattern, "\\1", words[flag])
  for (name in intersect(names(given), c("sample", "horizon", "frequency"))) {
    if (!grepl("^[1-9][0-9]*$", given[[name]])) stop("--", name, " needs a count", call. = FALSE)
    given[[name]] <- as.integer(given[[name]])
  }
  utils::modifyList(list(build = words[!flag][1L], file = words[!flag][2L], sample = 30L), given)
}

# Places the values on a regular calendar, so that a missing date is a gap.
as_series <- function(rows, frequency = NULL) {
  time <- as.POSIXlt(rows$date, tz = "UTC")
  hours <- as.numeric(as.POSIXct(time)) / 3600
  monthly <- all(diff(sort(hours)) >= 28 * 24)
  at <- if (monthly) 12 * time$year + time$mon else hours
  step <- if (length(at) > 1L) min(diff(sort(at))) else 12
  index <- (at - min(at)) / step + 1
  if (is.null(frequency)) {
    frequency <- if (monthly) 12 / step else c(24, 7, 52)[match(step, c(1, 24, 168))]
  }
  if (anyNA(c(index, frequency)) || any(index %% 1 != 0)) {
    stop("series ", rows$series[1L], " has repeated or irregular dates", call. = FALSE)
  }
  stats::ts(replace(rep(NA_real_, max(index)), index, rows$value), frequency = frequency)
}

read_series <- function(file, frequency) {
  rows <- utils::read.csv(
    file,
    colClasses = c(series = "character", date = "character", value = "numeric"), na.strings = ""
  )
  lapply(split(rows, factor(rows$series, unique(rows$series))), as_series, frequency)
}

cpu_seconds <- function(expression) {
  sum(system.time(expression, gcFirst = FALSE)[c("user.self", "sys.self")])
}

try_each <- function(series, f) {
  lapply(series, function(y) tryCatch(suppressWarnings(f(y)), error = function(e) NULL))
}

time_kernels <- function(series, horizon, build) {
  input <- tempfile()
  on.exit(unlink(input))
  records <- lapply(series, function(y) c(length(y), stats::frequency(y), horizon, y))
  writeBin(as.double(unlist(records)), input)
  lines <- system2(file.path(build, "obj/bench/arima/time-fits"), stdin = input, stdout = TRUE)
  times <- utils::read.table(text = lines)
  stats::setNames(times[[2L]], paste0("C, ", times[[1L]]))
}

# The two sides take turns, so that a change in the machine's load falls on both.
time_both <- function(series, horizon, build) {
  with_forecast <- function(fit) function(y) forecast::forecast(fit(y), h = horizon)
  slow <- with_forecast(forecast::auto.arima)
  fast <- with_forecast(rankfarm::auto_arima)
  try_each(list(datasets::lh), function(y) list(slow(y), fast(y))) # loads the code
  theirs <- list()
  their_seconds <- our_seconds <- 0
  turns <- split(seq_along(series), seq_along(series) %% rounds)
  for (turn in turns) {
    their_seconds <- their_seconds + cpu_seconds(theirs[turn] <- try_each(series[turn], slow))
    our_seconds <- our_seconds + c(
      time_kernels(series, horizon, build),
      "auto_arima()" = cpu_seconds(try_each(series, rankfarm::auto_arima)),
      "auto_arima(), forecast()" = cpu_seconds(try_each(series, fast))
    ) / length(turns)
  }
  list(
    forecasts = stats::setNames(theirs, names(series)),
    seconds = c("auto.arima(), forecast()" = their_seconds, our_seconds)
  )
}

# The wall time of `rankfarm forecast` on one rank, over the CPU time of its fits alone.
command_ratio <- function(series, horizon, settings) {
  out <- tempfile()
  on.exit(unlink(out, recursive = TRUE))
  arguments <- c(
    "forecast", settings$file, "--by", "series", "--order", "date", "--value", "value",
    "--horizon", horizon, if (!is.null(settings$frequency)) c("--frequency", settings$frequency),
    "-j", 1L, "-o", out
  )
  program <- file.path(settings$build, "bin/rankfarm")
  seconds <- system.time(status <- system2(program, shQuote(arguments), FALSE, FALSE))[["elapsed"]]
  if (status == 0L) seconds / min(time_kernels(series, horizon, settings$build)) else NA
}

accuracy <- function(mean, history, future) {
  future <- as.numeric(future)[seq_along(mean)]
  error <- abs(future - mean)
  scale <- mean(abs(diff(history, lag = stats::frequency(history))), na.rm = TRUE)
  c(mean(200 * error / (abs(future) + abs(mean)), na.rm = TRUE), mean(error, na.rm = TRUE) / scale)
}

# One row a series, in the columns of a reference file; NA where the fit failed.
describe <- function(forecasts, futures) {
  columns <- c(
    "p", "q", "sp", "sq", "d", "sd", "constant", "mean_first", "mean_last", "hi95_last",
    "smape", "mase"
  )
  rows <- vapply(names(forecasts), function(name) {
    f <- forecasts[[name]]
    if (is.null(f)) {
      return(rep(NA_real_, length(columns)))
    }
    mean <- as.numeric(f$mean)
    last <- length(mean)
    c(
      f$model$arma[-5L], any(c("intercept", "drift") %in% names(f$model$coef)),
      mean[c(1L, last)], f$upper[last, 2L],
      if (is.null(futures[[name]])) c(NA, NA) else accuracy(mean, f$x, futures[[name]])
    )
  }, numeric(length(columns)))
  stats::setNames(as.data.frame(t(rows)), columns)
}

report_agreement <- function(title, ours, theirs) {
  ours <- ours[rownames(theirs), ]
  model <- c("p", "d", "q", "sp", "sd", "sq", "constant")
  same <- rowSums(ours[model] != theirs[model]) %in% 0
  near <- function(column) abs(ours[[column]] - theirs[[column]]) <= 1e-3 * abs(theirs[[column]])
  share <- function(label, x) {
    cat(sprintf("  %-34s %7.2f%%  (%d of %d)\n", label, 100 * mean(x), sum(x), length(x)))
  }
  cat("\n", title, "\n", sep = "")
  share("Same model", same)
  share("  first, last forecast within 0.1%", (near("mean_first") & near("mean_last"))[same])
  share("  last upper 95% bound within 0.1%", near("hi95_last")[same])
  scored <- !is.na(ours$smape + theirs$smape)
  for (measure in if (any(scored)) c("sMAPE", "MASE")) {
    means <- c(mean(ours[scored, tolower(measure)]), mean(theirs[scored, tolower(measure)]))
    cat(sprintf("  Mean %-29s %8.4f  (theirs %.4f)\n", measure, means[1L], means[2L]))
  }
  cat(sprintf("  %-34s %8d  (theirs %d)\n", "Failed", sum(is.na(ours$p)), sum(is.na(theirs$p))))
  if (!all(same)) cat("  Other model:", toString(rownames(theirs)[!same], width = 200L), "\n")
}

main <- function(settings) {
  loadNamespace("rankfarm", lib.loc = file.path(settings$build, "lib/R/library"))
  suppressMessages(loadNamespace("forecast"))
  series <- read_series(settings$file, settings$frequency)
  futures <- if (!is.null(settings$future)) read_series(settings$future, 1L)
  period <- stats::frequency(series[[1L]])
  usual <- if (period > 1) 2L * period else 10L
  horizon <- c(settings$horizon, if (length(futures)) max(lengths(futures)), usual)[1L]
  sample <- series[unique(round(seq(1L, length(series), length.out = settings$sample)))]

  timed <- time_both(sample, horizon, settings$build)
  cat(sprintf(
    "%d series, frequency %g, horizon %d; R %s, forecast %s\n\n",
    length(series), period, horizon, getRversion(), utils::packageVersion("forecast")
  ))
  cat("CPU time on", length(sample), "evenly spaced series\n")
  cat(sprintf(
    "  %-26s %10.3f ms a series %7.0fx\n",
    names(timed$seconds), 1000 * timed$seconds / length(sample), timed$seconds[1L] / timed$seconds
  ), sep = "")
  cat(sprintf(
    "The whole command on all series takes %.2f times as long as its fits\n",
    stats::median(replicate(3L, command_ratio(series, horizon, settings)))
  ))

  ours <- describe(
    try_each(series, function(y) forecast::forecast(rankfarm::auto_arima(y), h = horizon)), futures
  )
  report_agreement("Against auto.arima on the sample", ours, describe(timed$forecasts, futures))
  if (!is.null(settings$reference)) {
    reference <- utils::read.csv(
      settings$reference,
      row.names = "series", colClasses = c(series = "character"), na.strings = ""
    )
    report_agreement("Against the reference", ours, reference[names(series), ])
  }
}

# BLAS reads its thread limit as R starts, and idle threads would add to auto.arima's CPU time.
if (Sys.getenv("OPENBLAS_NUM_THREADS") != "1") {
  stop("set OPENBLAS_NUM_THREADS=1, so that both sides use one core\n", usage, call. = FALSE)
}
main(parse_arguments(commandArgs(trailingOnly = TRUE)))
