forecast <- function(...) suppressMessages(farm_forecast(..., workers = 1))
numbers <- c("mean", "lo80", "hi80", "lo95", "hi95")

deaths <- data.frame(
  sex = factor(rep(c("m, \"all\"", "f"), each = 72), c("m, \"all\"", "f", "x")),
  id = rep(c(0.1 + 0.2, NA), each = 72),
  month = seq(as.Date("1974-01-01"), by = "month", length.out = 72),
  count = c(mdeaths, fdeaths) / 7
)
dir <- tempfile()
keys <- c("sex", "id")
ahead <- forecast(deaths, keys, horizon = 3, model = c("arima", "snaive"), origins = 2, dir = dir)
expect_identical(as.list(ahead[keys]), as.list(deaths[rep(c(1, 73), each = 3), keys]))
expect_identical(ahead$month[1:3], as.Date(c("1980-01-01", "1980-02-01", "1980-03-01")))
expect_equal(ahead[numbers], read.csv(file.path(dir, "results.csv"))[numbers])
backtest <- attr(ahead, "backtest")
expect_equal(nrow(backtest), 2 * 2 * 2 * 3)
expect_identical(backtest$actual[backtest$month == "1979-12-01"], deaths$count[c(72, 72, 144, 144)])
expect_equal(attr(ahead, "scores")$mase, read.csv(file.path(dir, "scores.csv"))$mase)
expect_error(forecast(deaths, keys, horizon = 4, dir = dir), "horizon changed.*fresh = TRUE")

# Failures and doubts are one warning, in R's words.
odd <- data.frame(s = c("a", "a", "b", "b"), year = c(2001L, 2002L, 2002L, 2002L), y = 1:4)
expect_warning(
  ahead <- forecast(odd, "s", "year", horizon = 1, model = "naive"),
  "1 of 2 tasks failed: task b: duplicate year.*aggregate = \"sum\".*very short"
)
expect_identical(as.list(ahead[1:3]), list(s = "a", year = 2003L, mean = 2))
expect_identical(attr(ahead, "failures")$task, "b")
expect_identical(attr(ahead, "warnings")$s, "a")
expect_error(
  forecast(data.frame(y = c(1:20, "x"))),
  "data row 21: \"x\" in column y is not a number; correct or convert the column in R$"
)
expect_error(forecast(data.frame(m = month.abb, y = 1), order = "m"), "in R, or give date_format$")
doubtful <- stats::setNames(data.frame("a", 1, 2), c("id", "01/02/2024", "01/03/2024"))
expect_error(forecast(doubtful, wide = TRUE), "data header: \"01/02/2024\"")
expect_error(forecast(deaths, by = "shop"), "data has no column shop")
expect_error(forecast(deaths, keys, model = "best"), "^model.*smoothing")

# Times follow their column's zone, here into summer time.
days <- rep(as.Date("2023-03-16") + 0:9, each = 2)
at <- as.POSIXct(paste(days, c("06:00", "18:00")), "Europe/Paris")
ahead <- forecast(data.frame(at, y = 1:20), horizon = 2, model = "naive")
expect_identical(ahead$at, as.POSIXct(c("2023-03-26 06:00", "2023-03-26 18:00"), "Europe/Paris"))
in_utc <- data.frame(at = .POSIXct(as.numeric(at), "UTC"), y = 1:20)
expect_identical(forecast(in_utc, horizon = 2, model = "naive", tz = "Europe/Paris"), ahead)

sales <- data.frame(day = as.Date("2024-01-01") + 0:59, offer = 0:59 %% 9 == 0)
sales$units <- 10 + 50 * sales$offer + sin(1:60)
plan <- data.frame(day = as.Date("2024-03-01") + 0:1, offer = c(TRUE, FALSE))
ahead <- forecast(sales, xreg = "offer", future = plan)
expect_true(all(abs(ahead$mean - c(60, 10)) < 2) && nrow(ahead) == 2L)
expect_error(forecast(sales[0L, ], by = "offer"), "^data has no rows$")
expect_error(forecast(sales, xreg = "offer", future = plan[0L, ]), "^future has no rows$")
expect_message(
  ahead <- farm_forecast(sales, value = "units", every = "week", model = "naive", workers = 1),
  "unfinished week from 2024-02-26"
)
expect_equal(ahead$mean[[1L]], sum(sales$units[50:56]))

wide <- data.frame(code = c(7L, 9L), matrix(1:16, 2L, dimnames = list(NULL, 2011:2018)))
ahead <- forecast(wide, wide = TRUE, order = "year", horizon = 1, model = "naive")
expect_identical(ahead[1:3], data.frame(code = c(7L, 9L), year = 2019, mean = c(15, 16)))

if (requireNamespace("tsibble", quietly = TRUE)) {
  table <- tsibble::as_tsibble(cbind(mdeaths, fdeaths))
  ahead <- forecast(table, horizon = 1, model = "snaive")
  expect_identical(ahead$index, rep(tsibble::yearmonth("1980 Jan"), 2L))
  expect_identical(ahead$mean[order(ahead$key)], c(fdeaths[[61L]], mdeaths[[61L]]))
}
