# farm_forecast(): `rankfarm forecast` on a data frame, so both share their run directories.

# The arguments that become flags as they are.
forecast_flags <- c(
  "by", "order", "value", "horizon", "model", "level", "frequency", "xreg", "lambda", "min",
  "holdout", "origins", "step", "every", "aggregate", "missing", "wide", "tz", "date_format",
  "threads", "seed", "timeout", "memory", "retries", "fresh", "keep_results", "retry_failed",
  "join", "rerun"
)

farm_forecast <- function(data, by = NULL, order = NULL, value = NULL, horizon = NULL,
                          model = "arima", level = c(80, 95), frequency = NULL, xreg = NULL,
                          future = NULL, lambda = NULL, min = NULL, holdout = NULL, origins = NULL,
                          step = NULL, every = NULL, aggregate = NULL, missing = "gap",
                          wide = FALSE, tz = NULL, date_format = NULL, workers = NULL, threads = 1,
                          seed = NULL, timeout = NULL, memory = NULL, retries = 1, dir = NULL,
                          fresh = FALSE, keep_results = FALSE, retry_failed = FALSE, join = FALSE,
                          rerun = NULL) {
  columns <- series_columns(data, "data")
  if (inherits(data, "tbl_ts")) {
    if (is.null(by)) by <- setdiff(names(attr(data, "key")), ".rows")
    if (is.null(order)) order <- as.vector(attr(data, "index"))
  }
  check_flags(mget(c("wide", "fresh", "keep_results", "retry_failed", "join")))
  by <- names(pick_columns(columns, by, "by", "data"))
  if (!wide) {
    order <- names(pick_columns(columns, order, "order", "data"))
    value <- names(pick_columns(columns, value, "value", "data"))
    xreg <- names(pick_columns(columns, xreg, "xreg", "data"))
    if (length(order) > 0L && length(value) > 0L) {
      columns <- columns[unique(c(by, order, value, xreg))]
    }
  }
  columns <- in_zone(columns, tz)
  if (is.null(tz) && !wide) tz <- zone_of(if (length(order) > 0L) columns[order] else columns)
  if (inherits(timeout, "difftime")) timeout <- as.numeric(timeout, units = "secs")
  if (is.numeric(memory)) memory <- sprintf("%.0fK", ceiling(memory / 1024))

  scratch <- tempfile("rankfarm-forecast")
  dir.create(scratch)
  on.exit(unlink(scratch, recursive = TRUE))
  cells <- write_series(columns, by, tz, file.path(scratch, "data"))
  if (!is.null(future)) {
    write_series(series_columns(future, "future"), by, tz, file.path(scratch, "future"))
  }
  folder <- if (is.null(dir)) file.path(scratch, "run") else as_folder(dir)
  flags <- c(mget(forecast_flags), list(
    jobs = workers, output = folder, future = if (!is.null(future)) file.path(scratch, "future")
  ))
  run_forecast(as_flags(flags), scratch, resumable = !is.null(dir))
  read_forecasts(folder, columns, cells, keeps_class = is.null(every) && !wide)
}

as_flags <- function(arguments) {
  arguments <- Filter(function(x) length(x) > 0L && !isFALSE(x), arguments)
  flags <- Map(function(name, x) {
    if (!is.atomic(x) || anyNA(x)) refuse(name, " must be text or numbers, and not NA")
    flag <- paste0("--", chartr("_", "-", name))
    text <- if (is.numeric(x)) sprintf("%.17g", as.double(x)) else enc2utf8(as.character(x))
    if (name == "rerun" && !is.null(names(x))) text <- paste0(names(x), "=", text)
    if (name != "rerun") text <- paste(text, collapse = ",")
    if (isTRUE(x)) flag else paste0(flag, "=", text)
  }, names(arguments), arguments)
  unlist(flags, use.names = FALSE)
}

# The command speaks of flags, files and lines, where the caller knows arguments and rows.
in_r_words <- function(text, scratch) {
  text <- gsub(paste0(scratch, "/"), "", sub("^rankfarm: ", "", text), fixed = TRUE)
  lines <- gregexpr("(?<=\\bdata |\\bfuture |\\(|first in )line \\d+", text, perl = TRUE)
  regmatches(text, lines) <- lapply(regmatches(text, lines), function(found) {
    sub("^row 0$", "header", sprintf("row %.0f", as.numeric(substring(found, 6L)) - 1))
  })
  # The flags that set a column's type have no arguments, since R's columns have types.
  typing <- "; [^;]*--(na|types|decimal) .*"
  dated <- grepl("; [^;]*--date-format.*--types", text)
  text[dated] <- sub(typing, "; convert the column in R, or give --date-format", text[dated])
  text <- sub(typing, "; correct or convert the column in R", text)
  text <- gsub("--(wide|fresh|keep-results|retry-failed|join)\\b", "--\\1 = TRUE", text)
  text <- gsub("--(missing|aggregate|model) (zero|sum|auto)\\b", "--\\1 = \"\\2\"", text)
  text <- gsub("--(every|min|origins|holdout) (PERIOD|N|\\d+)\\b", "--\\1 = \\2", text)
  for (name in c(forecast_flags, "future")) {
    text <- gsub(paste0("--", chartr("_", "-", name), "\\b"), name, text)
  }
  gsub("another -o\\b", "another dir", gsub("--jobs\\b", "workers", text))
}

stop_forecast <- function(resumable, late) {
  words <- paste0(
    "the forecast was stopped", if (late) " at the job's deadline", "; ",
    if (resumable) "the same call resumes" else "without dir, its results are lost"
  )
  if (late && !interactive()) end_round(words)
  fail_for_now(resumable, stop(errorCondition(words, class = "rankfarm_stopped")))
}

run_forecast <- function(flags, scratch, resumable) {
  files <- file.path(scratch, c("data", "summary", "notes"))
  deadline <- job_deadline()
  seconds_left <- ceiling(deadline - as.numeric(Sys.time()))
  if (deadline > 0) {
    if (seconds_left <= 0) stop_forecast(resumable, late = TRUE)
    flags <- c(flags, sprintf("--walltime=%.0fs", seconds_left))
  }
  status <- without_r_libraries(system2(
    system.file("bin", "rankfarm", package = "rankfarm", mustWork = TRUE),
    shQuote(c("forecast", files[[1L]], flags, "--quiet", "--sep=,", "--decimal=.", "--skip=0")),
    stdout = files[[2L]], stderr = files[[3L]], stdin = "/dev/null",
    env = paste0("R_LIBS=", shQuote(paste(.libPaths(), collapse = ":")))
  ))
  notes <- in_r_words(readLines(files[[3L]], encoding = "UTF-8"), scratch)
  notes <- notes[!grepl("^[0-9,]+ (of [0-9,]+ )?tasks? (on|to run) ", notes)]
  if (status == 75L) stop_forecast(resumable, late = is_past(deadline))
  if (!status %in% 0:1) refuse(paste(notes, collapse = "\n"))
  summary <- readLines(files[[2L]], encoding = "UTF-8")
  for (note in notes) message("rankfarm: ", note)
  first <- grep("^(Backtest from|Scores on) ", summary)
  if (length(first) > 0L) {
    rest <- summary[-seq_len(first[[1L]])]
    heading <- sub(": .*", ":", summary[[first[[1L]]]])
    message(paste(c(heading, in_r_words(rest[startsWith(rest, "  ")], scratch)), collapse = "\n"))
  }
}
