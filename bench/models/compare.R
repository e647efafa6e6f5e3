# Rscript compare.R FOLDER SERIES [MOST]: the accuracy and CPU time of the compiled models, on at
# most MOST series of each file in the folder SERIES. docs/models.md describes the files.

arguments <- commandArgs(TRUE)
source(file.path(arguments[1], "scores.R"))
most <- if (length(arguments) > 2) as.integer(arguments[3]) else Inf
Sys.setenv(OPENBLAS_NUM_THREADS = 1, OMP_NUM_THREADS = 1)
options(width = 120)

python <- Sys.getenv("PYTHON", "python3")
has_peer <- nzchar(Sys.which(python)) &&
  system2(python, c("-c", shQuote("import statsforecast")), stderr = FALSE) == 0

m3 <- list(
  models = c("auto", "arima", "smoothing", "theta", "snaive"),
  peers = c("AutoETS", "AutoCES", "DynamicOptimizedTheta"), combine = TRUE,
  shown = c("sMAPE", "MASE", "cover80", "cover95", "MSIS")
)
sets <- list(
  `m3-yearly` = c(m3, seasons = 1),
  `m3-quarterly` = c(m3, seasons = 4),
  `m3-monthly` = c(m3, seasons = 12, time_ets = TRUE),
  `m4-hourly` = list(
    models = c("auto", "mstl", "snaive"), peers = "MSTL", seasons = c(24, 168), shown = m3$shown
  ),
  carparts = list(
    models = c("auto", "intermittent", "arima"), peers = "IMAPA", seasons = 12, shown = "RMSSE"
  )
)

find_file <- function(name) {
  paths <- file.path(arguments[2], paste0(name, c(".csv", ".csv.gz")))
  if (!any(file.exists(paths))) cat("\nSkipped: there is no", paths[1], "\n")
  paths[file.exists(paths)][1]
}

read_series <- function(path) read.csv(path, colClasses = c(series = "character"))

spaced <- function(x, count) x[round(seq(1, length(x), length.out = min(count, length(x))))]

# Returns the run directory, and the CPU seconds of the whole command.
run_rankfarm <- function(...) {
  folder <- tempfile()
  command <- shQuote(c("forecast", ..., "-j", 1, "-q", "-o", folder))
  time <- system.time(said <- system2("rankfarm", command, stdout = TRUE, stderr = TRUE))
  if (!is.null(attr(said, "status"))) stop(paste(said, collapse = "\n"))
  list(folder = folder, seconds = time[["user.child"]] + time[["sys.child"]])
}

forecast_ours <- function(model, set) {
  run <- run_rankfarm(
    set$file, "--by", "series", "--order", names(set$past)[2], "--value", "value",
    "--model", model, "--horizon", set$horizon, "--frequency", paste(set$seasons, collapse = ",")
  )
  c(run, list(results = read_series(file.path(run$folder, "results.csv"))))
}

forecast_peer <- function(model, set) {
  file <- tempfile()
  seconds <- system2(python, stdout = TRUE, shQuote(c(
    file.path(arguments[1], "peer.py"), set$file, file, model,
    paste(set$seasons, collapse = ","), set$horizon
  )))
  list(results = read_series(file), seconds = as.numeric(seconds))
}

# R's ets is timed on a sample, since it would take ten minutes on every series.
ets_milliseconds <- function(set) {
  sample <- lapply(spaced(split(set$past$value, set$past$series), 60), ts, frequency = set$seasons)
  fit <- function(y) forecast::forecast(forecast::ets(y), h = set$horizon)
  suppressMessages(fit(sample[[1]]))
  1000 * sum(system.time(lapply(sample, fit))[c("user.self", "sys.self")]) / length(sample)
}

compare <- function(name, set) {
  paths <- c(find_file(name), find_file(paste0(name, "-future")))
  if (anyNA(paths)) {
    return()
  }
  set$past <- read_series(paths[1])
  set$future <- read_series(paths[2])
  kept <- spaced(unique(set$past$series), most)
  set$past <- set$past[set$past$series %in% kept, ]
  set$horizon <- max(table(set$future$series))
  set$file <- tempfile(fileext = ".csv")
  write.csv(set$past, set$file, row.names = FALSE)

  runs <- sapply(set$models, forecast_ours, set, simplify = FALSE)
  if (has_peer) runs <- c(runs, sapply(set$peers, forecast_peer, set, simplify = FALSE))
  if (has_peer && isTRUE(set$combine)) {
    parts <- runs[c("arima", set$peers)]
    runs$`their median with arima` <- list(
      results = median_forecast(lapply(parts, `[[`, "results")),
      seconds = sum(sapply(parts, `[[`, "seconds"))
    )
  }
  ms <- 1000 * sapply(runs, `[[`, "seconds") / length(kept)
  scores <- t(sapply(runs, function(run) score_set(set, run$results)))
  cat(sprintf("\n%s, %d series, %d steps:\n", name, length(kept), set$horizon))
  print(round(cbind(scores[, set$shown, drop = FALSE], `CPU ms a series` = ms), 3))
  if (isTRUE(set$time_ets)) {
    cat(sprintf("auto takes %.1f times the CPU time of arima.\n", ms["auto"] / ms["arima"]))
    ets <- ets_milliseconds(set)
    cat(sprintf("R's ets takes %.0f ms, %.0f times smoothing.\n", ets, ets / ms["smoothing"]))
  }
}

compare_electricity <- function(path) {
  run <- run_rankfarm(
    path, "--order", "time", "--value", "demand", "--xreg", "temperature,holiday",
    "--model", "auto,mstl,snaive", "--horizon", 168, "--origins", 12, "--step", 168
  )
  tests <- read.csv(file.path(run$folder, "backtest.csv"))
  score <- function(rows) score_series(rows$actual, rows$actual, rows, 1)
  cat("\nelectricity, 12 origins a week apart, 168 steps:\n")
  scores <- t(sapply(split(tests, tests$method), score))
  print(round(scores[, c("MAPE", "cover80", "cover95")], 2))
}

if (!has_peer) cat("statsforecast is left out, since", python, "cannot import it.\n")
for (name in names(sets)) compare(name, sets[[name]])
electricity <- find_file("electricity")
if (!is.na(electricity)) {
  # An origin needs the regressors of the week after it, and so does the final forecast.
  rows <- read.csv(electricity)
  rows <- rbind(rows, transform(read.csv(find_file("electricity-future")), demand = NA))
  write.csv(rows, file <- tempfile(fileext = ".csv"), row.names = FALSE, na = "")
  compare_electricity(file)
}
