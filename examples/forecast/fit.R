# One auto.arima fit for each series, as a start for a model of your own:
#
#   rankfarm run fit.R series.csv --by series --order date --set frequency=12 --set h=12 -o fits

suppressMessages(library(forecast))

task <- function(data, frequency, h) {
  fit <- forecast::auto.arima(ts(data$value, frequency = frequency))
  ahead <- forecast::forecast(fit, h = h, level = c(80, 95))
  data.frame(
    step = seq_len(h),
    mean = as.numeric(ahead$mean),
    lo80 = as.numeric(ahead$lower[, 1]),
    hi80 = as.numeric(ahead$upper[, 1]),
    lo95 = as.numeric(ahead$lower[, 2]),
    hi95 = as.numeric(ahead$upper[, 2]),
    model = ahead$method
  )
}
