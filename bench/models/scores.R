# Scores of forecasts against held-out values. docs/models.md defines them.

bands <- c("mean", "lo80", "hi80", "lo95", "hi95")

score_series <- function(past, actual, forecast, season) {
  miss <- actual - forecast$mean
  scale <- mean(abs(diff(past, lag = season)))
  outside <- pmax(forecast$lo95 - actual, actual - forecast$hi95, 0)
  c(
    sMAPE = mean(ifelse(miss == 0, 0, 200 * abs(miss) / (abs(actual) + abs(forecast$mean)))),
    MASE = mean(abs(miss)) / scale,
    RMSSE = sqrt(mean(miss^2) / mean(diff(past)^2)),
    MAPE = 100 * mean(abs(miss / actual)),
    cover80 = 100 * mean(actual >= forecast$lo80 & actual <= forecast$hi80),
    cover95 = 100 * mean(outside == 0),
    MSIS = mean(forecast$hi95 - forecast$lo95 + 40 * outside) / scale
  )
}

# The means over the series, without those whose scale is zero.
score_set <- function(set, results) {
  past <- split(set$past$value, set$past$series)
  actual <- split(set$future$value, set$future$series)[names(past)]
  forecasts <- split(results, results$series)[names(past)]
  stopifnot("some series have no forecast" = !anyNA(names(forecasts)))
  scores <- mapply(score_series, past, actual, forecasts, set$seasons[1])
  apply(scores, 1, function(x) mean(x[is.finite(x)]))
}

# The median of several methods' forecasts, and of their bounds.
median_forecast <- function(results) {
  results <- lapply(results, function(table) table[order(table$series), ])
  middle <- function(band) apply(sapply(results, `[[`, band), 1, stats::median)
  data.frame(series = results[[1]]$series, sapply(bands, middle))
}
