\name{farm_forecast}
\alias{farm_forecast}
\title{Forecast many series}
\description{
Forecasts each series of a data frame or a tsibble, and returns a data frame. It runs the command
\command{rankfarm forecast}, so it gives the same numbers and the same run directory.
}
\usage{
farm_forecast(data, by = NULL, order = NULL, value = NULL, horizon = NULL,
  model = "arima", level = c(80, 95), frequency = NULL, xreg = NULL,
  future = NULL, lambda = NULL, min = NULL, holdout = NULL, origins = NULL,
  step = NULL, every = NULL, aggregate = NULL, missing = "gap",
  wide = FALSE, tz = NULL, date_format = NULL, workers = NULL, threads = 1,
  seed = NULL, timeout = NULL, memory = NULL, retries = 1, dir = NULL,
  fresh = FALSE, keep_results = FALSE, retry_failed = FALSE, join = FALSE,
  rerun = NULL)
}
\arguments{
\item{data}{A data frame or a tsibble.}
\item{by}{The columns that name a series. The default is a tsibble's key, or else one series.}
\item{order}{The column of dates, times or numbers. The default is a tsibble's index, or the only
  column of dates. With none, rows count in their order.}
\item{value}{The column to forecast. The default is the only other column with numbers.}
\item{horizon}{Steps ahead. The default is as far as the regressors reach, or two seasons, or 10
  without a season.}
\item{model}{\code{"auto"}, which combines the models that suit each series, or \code{"arima"},
  \code{"smoothing"}, \code{"theta"}, \code{"mstl"}, \code{"intermittent"}, \code{"snaive"} or
  \code{"naive"}. \code{"auto.arima"} and \code{"ets"} call the forecast package. With
  \code{origins} there may be several, and the first makes the forecast.}
\item{level}{The prediction intervals, in percent.}
\item{frequency}{The points in each season, as in \code{c(24, 168)}, if not what the dates tell.}
\item{xreg}{Columns of regressors. Their future is in \code{future}, or in last rows whose value
  is \code{NA}.}
\item{future}{A data frame with the order column, the regressors, and any of the \code{by} columns.}
\item{lambda}{A Box-Cox parameter, or \code{"auto"}.}
\item{min}{No forecast or bound is below this.}
\item{holdout}{Keeps back this many last steps, forecasts them and scores the forecast.}
\item{origins, step}{A backtest from this many earlier origins, which are \code{step} steps apart.}
\item{every}{\code{"hour"}, \code{"day"}, \code{"week"}, \code{"month"}, \code{"quarter"} or
  \code{"year"}: makes one value of the rows in each period. An unfinished last period is left out.}
\item{aggregate}{How rows of one period or date become one value: \code{"sum"}, \code{"mean"},
  \code{"count"} or \code{"last"}. With \code{every} the default is the sum.}
\item{missing}{What a period without a row is: \code{"gap"}, or \code{"zero"} up to the last date
  of all series.}
\item{wide}{Each row is a series, with a column for each period. \code{order} and \code{value} then
  name the new columns.}
\item{tz}{The time zone whose clock the series follow. The default is that of the order column.}
\item{date_format}{How dates are written, if the order column holds them as text or as numbers.}
\item{workers, threads, seed, timeout, memory, retries, dir, fresh, keep_results, retry_failed, join}{As
  for \code{\link{farm_lapply}}. With \code{dir}, a later call fits only the series that changed.}
\item{rerun}{Series to fit again, as in \code{c(store = "north")}.}
}
\details{
The call starts workers of its own, and cannot use a pool. Messages say which columns and calendar
were found, and how a backtest went. One warning counts the series that failed or are doubtful.
}
\value{
A data frame with the \code{by} columns, the order column continued, \code{mean}, the bounds such as
\code{lo80} and \code{hi80}, and \code{model}. The columns from \code{data} keep their classes,
except that \code{every} gives plain dates or times. A series that failed has no rows. Where they
apply, these attributes are data frames too:
\item{backtest}{Each forecast from an earlier origin, with the \code{actual} value.}
\item{scores}{Each series' errors, and those of the seasonal naive forecast.}
\item{warnings}{The series that gave a warning, and its message.}
\item{failures}{As from \code{\link{farm_map}}.}
}
\examples{
deaths <- data.frame(
  sex = rep(c("male", "female"), each = 72),
  month = seq(as.Date("1974-01-01"), by = "month", length.out = 72),
  count = c(mdeaths, fdeaths)
)
ahead <- farm_forecast(deaths, by = "sex", horizon = 3, model = c("auto", "arima"), origins = 6,
  workers = 2)
ahead
attr(ahead, "scores")
}
