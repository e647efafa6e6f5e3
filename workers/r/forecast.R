# Jobs of `rankfarm forecast` that list a model of the forecast package.

# ets() would fit only the longest stretch without a gap, and forecast from the end of that.
by_ets <- function(y, lambda, setup) {
  known <- stats::ts(y[seq_len(max(which(!is.na(y))))], frequency = stats::frequency(y))
  model <- forecast::ets(if (anyNA(known)) forecast::na.interp(known) else known, lambda = lambda)
  forecast::forecast(model, h = length(y) - length(model$x) + setup$horizon, level = setup$levels)
}

# `columns` are the regressors, with their future. Like the compiled ARIMA, this leaves out those
# that never vary.
by_auto_arima <- function(y, columns, lambda, setup) {
  past <- seq_along(y)
  columns <- Filter(function(x) length(unique(stats::na.omit(x[past][!is.na(y)]))) > 1L, columns)
  if (length(columns) == 0L) {
    model <- forecast::auto.arima(y, lambda = lambda)
    return(forecast::forecast(model, h = setup$horizon, level = setup$levels))
  }
  xreg <- do.call(cbind, stats::setNames(columns, sprintf("x%d", seq_along(columns))))
  model <- forecast::auto.arima(y, xreg = xreg[past, , drop = FALSE], lambda = lambda)
  ahead <- xreg[-past, , drop = FALSE]
  forecast::forecast(model, h = setup$horizon, level = setup$levels, xreg = ahead)
}

# One item of what forecast_series() lists, as forecast_result() takes it.
make_forecast <- function(due, setup) {
  y <- stats::ts(due$values, frequency = due$frequency)
  lambda <- if (isTRUE(setup$chooses_lambda > 0L)) "auto"
  if (isTRUE(is.finite(setup$lambda))) lambda <- setup$lambda
  ahead <- switch(due$method,
    ets = by_ets(y, lambda, setup),
    auto.arima = by_auto_arima(y, due$xreg, lambda, setup)
  )
  steps <- utils::tail(seq_along(ahead$mean), setup$horizon)
  bounds <- lapply(seq_along(setup$levels), function(i) {
    c(as.matrix(ahead$lower)[steps, i], as.matrix(ahead$upper)[steps, i])
  })
  list(columns = as.double(c(ahead$mean[steps], unlist(bounds))), words = trimws(ahead$method))
}

# request_put in farm/jobs/forecast/series/request.c writes the set-up.
plan_forecast <- function(setup) {
  tryCatch(suppressMessages(loadNamespace("forecast")), error = function(condition) {
    refuse(
      "--model ", paste(setup$model, collapse = ","), " needs R's forecast package: ",
      conditionMessage(condition), ". Run install.packages(\"forecast\"), or choose another --model"
    )
  })
  task <- function(fields) {
    listed <- routine("forecast_series", setup, fields)
    if (is.character(listed)) refuse(listed)
    # A task records its first warning, so the forecast package's follow the series' own.
    warnings <- list()
    made <- lapply(listed, function(due) {
      if (isTRUE(due$last)) {
        withCallingHandlers(make_forecast(due, setup), warning = function(condition) {
          warnings[[length(warnings) + 1L]] <<- condition
          tryInvokeRestart("muffleWarning")
        })
      } else if (!is.null(due)) {
        tryCatch(suppressWarnings(make_forecast(due, setup)), error = function(condition) {
          list(words = conditionMessage(condition))
        })
      }
    })
    result <- routine("forecast_result", lapply(made, `[[`, "columns"), lapply(made, `[[`, "words"))
    if (nzchar(result$warning)) warning(result$warning, call. = FALSE)
    for (condition in warnings) warning(condition)
    result$value
  }
  new_plan(quote(task(fields)), frame_for("task", task), quote(fields), fun = task)
}
