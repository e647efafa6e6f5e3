# Writes seeded series for compare.R: a mixture of ARMA noise, trends and seasonal patterns.
usage <- "usage: Rscript generate.R COUNT FREQUENCY SHORTEST LONGEST [SHARE_MISSING] >series.csv"
steps <- c("1" = "year", "4" = "quarter", "12" = "month", "52" = "week", "7" = "day", "24" = "hour")

one_series <- function(n, frequency, missing) {
  ar <- stats::runif(sample(0:2, 1L), -0.45, 0.5)
  ma <- stats::runif(sample(0:2, 1L), -0.6, 0.6)
  y <- as.numeric(stats::arima.sim(list(ar = ar, ma = ma), n))
  if (stats::runif(1L) < 0.5) {
    y <- y + cumsum(stats::rnorm(n, stats::runif(1L, -0.1, 0.2), stats::runif(1L)))
  }
  if (frequency > 1) {
    angle <- 2 * pi * seq_len(n) / frequency
    pattern <- sin(angle) + rep_len(stats::rnorm(frequency, sd = 0.4), n)
    y <- y + stats::rexp(1L, 0.5) * pattern
  }
  y <- 10^stats::runif(1L, -1, 4) * (y + stats::runif(1L, 30, 200))
  replace(signif(y, 7L), stats::runif(n) < missing, NA)
}

numbers <- suppressWarnings(as.numeric(commandArgs(trailingOnly = TRUE)))
if (!length(numbers) %in% 4:5 || anyNA(numbers) || !numbers[2L] %in% names(steps)) {
  stop(usage, call. = FALSE)
}
set.seed(1)
start <- as.POSIXct("1900-01-01", tz = "UTC")
rows <- lapply(seq_len(numbers[1L]), function(i) {
  n <- round(stats::runif(1L, numbers[3L], numbers[4L]))
  data.frame(
    series = paste0("S", i),
    date = format(seq(start, by = steps[[as.character(numbers[2L])]], length.out = n)),
    value = one_series(n, numbers[2L], c(numbers, 0)[5L])
  )
})
utils::write.csv(do.call(rbind, rows), row.names = FALSE, quote = FALSE, na = "")
