# Jobs of `rankfarm forecast` whose model is the forecast package's.

# ets() would fit only the longest stretch without a gap, and forecast from the end of that.
fit_ets <- function(y) {
  y <- stats::ts(y[seq_len(max(which(!is.na(y))))], frequency = stats::frequency(y))
  forecast::ets(if (anyNA(y)) forecast::na.interp(y) else y)
}

# request_put in farm/series/request.c writes the set-up.
plan_forecast <- function(setup) {
  tryCatch(suppressMessages(loadNamespace("forecast")), error = function(condition) {
    refuse(
      "--model ", setup$model, " needs R's forecast package: ", conditionMessage(condition),
      ". Run install.packages(\"forecast\"), or leave --model out"
    )
  })
  fit <- if (setup$model == "ets") fit_ets else function(y) forecast::auto.arima(y)
  task <- function(fields) {
    series <- routine("forecast_series", setup, fields)
    if (is.character(series)) refuse(series)
    if (nzchar(series$warning)) warning(series$warning, call. = FALSE)
    y <- stats::ts(series$values, frequency = series$frequency)
    model <- fit(y)
    skipped <- if (setup$model == "ets") length(y) - length(model$x) else 0L
    ahead <- forecast::forecast(model, h = skipped + setup$horizon, level = setup$levels)
    steps <- skipped + seq_len(setup$horizon)
    bounds <- lapply(seq_along(setup$levels), function(i) {
      c(as.matrix(ahead$lower)[steps, i], as.matrix(ahead$upper)[steps, i])
    })
    columns <- as.double(c(ahead$mean[steps], unlist(bounds)))
    routine("forecast_result", columns, trimws(ahead$method))
  }
  new_plan(quote(task(fields)), frame_for("task", task), quote(fields), fun = task)
}
