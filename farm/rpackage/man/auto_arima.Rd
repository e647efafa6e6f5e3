\name{auto_arima}
\alias{auto_arima}
\title{Choose and fit an ARIMA model, in C}
\description{
Does what \code{forecast::auto.arima(y, xreg = xreg, lambda = lambda)} does, in compiled code:
it chooses the differences, searches the orders stepwise by AICc, and fits by maximum likelihood.
It runs in the calling process and needs no farm.
}
\usage{
auto_arima(y, ..., xreg = NULL, lambda = NULL)
}
\arguments{
\item{y}{A numeric vector or univariate time series. Its frequency, rounded, is the length of the
  season. Missing values are gaps.}
\item{...}{Must be empty. No other argument of \code{auto.arima} is supported, and giving one is
  an error.}
\item{xreg}{A numeric vector, or a matrix of up to 64 regressors, with a row for each value of
  \code{y}. A row with a missing value is a gap. A constant column gets the coefficient 0, and
  columns that follow from each other are an error.}
\item{lambda}{The parameter of a Box-Cox transformation, such as 0 for logarithms, or
  \code{"auto"} to choose it by Guerrero's method. Unless it is positive, the values must be.}
}
\details{
A few series get another model than \code{auto.arima} gives them, mostly where rounding errors
decide whether \code{\link[stats]{arima}} accepts a fit. \file{docs/arima.md} in rankfarm's source
has the measured agreement and the known differences.

A long series with gaps is fitted by a shortcut that can lead to another model or to slightly
different coefficients, and gets a warning that says so. It applies from 400 values, if their
number times the frequency is 20,000 or more.

A series that is empty, wholly missing or holds an infinity is an error.
}
\value{
A list of class \code{c("forecast_ARIMA", "ARIMA", "Arima")}, with the components that
\code{forecast::Arima} returns. The forecast package's \code{forecast}, \code{accuracy},
\code{residuals}, \code{fitted} and \code{print} accept it; load that package to use them.
}
\references{
Hyndman, R. J. and Khandakar, Y. (2008). Automatic time series forecasting: the forecast package
for R. \emph{Journal of Statistical Software} 27(3).
}
\examples{
fit <- auto_arima(AirPassengers)
coef(fit)
coef(auto_arima(Seatbelts[, "drivers"], xreg = Seatbelts[, c("PetrolPrice", "law")], lambda = 0))
if (requireNamespace("forecast", quietly = TRUE)) forecast::forecast(fit, h = 12)
}
