# auto_arima() against live calls of stats::arima and the forecast package.
if (!suppressMessages(requireNamespace("forecast", quietly = TRUE))) exit_file("needs forecast")

simulated <- function(n, frequency, gaps = 0L) {
  y <- stats::arima.sim(list(ar = stats::runif(1L, -0.6, 0.8), ma = stats::runif(1L, -0.5, 0.5)), n)
  y <- 100 + y + sample(0:1, 1L) * cumsum(stats::rnorm(n, 0.2, 0.5))
  y <- y + sample(c(0, 3), 1L) * sin(2 * pi * seq_len(n) / frequency)
  stats::ts(replace(as.numeric(y), 1L + sample(n - 1L, gaps), NA), frequency = frequency)
}

# With the coefficients fixed, stats::arima must find the same likelihood, residuals and state.
expect_same_filter <- function(fit, info) {
  arma <- fit$arma
  theirs <- stats::arima(
    fit$x, arma[c(1L, 6L, 2L)], list(order = arma[c(3L, 7L, 4L)], period = arma[5L]),
    xreg = fit$xreg, include.mean = "intercept" %in% names(fit$coef),
    fixed = fit$coef, transform.pars = FALSE, method = "ML"
  )
  expect_equal(fit$loglik, theirs$loglik, tolerance = 1e-6, info = info)
  expect_equal(fit$residuals, theirs$residuals, tolerance = 1e-6, info = info)
  parts <- c("phi", "theta", "Delta", "Z", "a", "T", "V", "h")
  expect_equal(fit$model[parts], theirs$model[parts], tolerance = 1e-6, info = info)
  expect_true(max(abs(fit$model$P - theirs$model$P)) < 1e-5, info = info)
}

# Returns whether both chose the same model, and then expects the same fit and forecasts.
agrees <- function(y, info, xreg = NULL, lambda = NULL) {
  ours <- auto_arima(y, xreg = xreg, lambda = lambda)
  theirs <- suppressWarnings(forecast::auto.arima(y, xreg = xreg, lambda = lambda))
  if (is.null(lambda)) expect_same_filter(ours, info)
  if (as.character(ours) != as.character(theirs)) {
    return(FALSE)
  }
  scores <- c("loglik", "aic", "aicc", "bic", "sigma2", "nobs")
  expect_equal(ours[scores], theirs[scores], tolerance = 1e-3, info = info)
  expect_equal(ours$coef, theirs$coef, tolerance = 1e-2, info = info)
  expect_equal(ours$var.coef, theirs$var.coef, tolerance = 5e-2, info = info)
  bands <- c("mean", "lower", "upper")
  future <- if (!is.null(xreg)) utils::tail(xreg, 6L)
  expect_equal(
    forecast::forecast(ours, xreg = future)[bands],
    forecast::forecast(theirs, xreg = future)[bands],
    tolerance = 1e-3, info = info
  )
  TRUE
}

named <- c(
  "AirPassengers", "airmiles", "austres", "BJsales", "discoveries", "JohnsonJohnson", "LakeHuron",
  "lh", "lynx", "nhtemp", "Nile", "sunspot.year", "treering", "UKgas", "USAccDeaths", "uspop",
  "WWWusage"
)
cubic <- cumsum(cumsum(cumsum(lh - 2)))
fixed <- c(mget(named, as.environment("package:datasets")), list(
  "presidents, with gaps" = stats::window(presidents, start = c(1945, 2)),
  "UKgas with gaps, one in the first year" = replace(UKgas, c(3, 40, 41, 77), NA),
  "WWWusage with trailing gaps" = replace(WWWusage, c(50, 99, 100), NA),
  "a weak season, then gaps" = stats::ts(c(lh + c(0, 0.3, 0, -0.3), rep(NA, 48)), frequency = 4),
  "WWWusage far above zero" = WWWusage + 1e7,
  "three differences" = stats::ts(cubic + c(900, 0, -900, 0), frequency = 4),
  "two points" = c(1, 2),
  "three points" = c(1, 3, 2),
  "five points" = c(14, 11, 13, 12, 17)
))
for (name in names(fixed)) expect_true(agrees(fixed[[name]], name), info = name)

# Rounding inside stats::arima decides about one choice in a hundred, and differs between machines.
set.seed(1)
shapes <- rbind(
  data.frame(n = seq(8, 140, by = 12), frequency = 1, gaps = c(0, 2)),
  data.frame(n = seq(16, 100, by = 12), frequency = 4, gaps = c(0, 3)),
  data.frame(n = c(400, 200, 170), frequency = c(1, 1, 4), gaps = c(0, 1, 0)),
  data.frame(n = c(60, 40, 60, 70, 120), frequency = c(7, 12, 12, 24, 52), gaps = c(0, 2, 0, 0, 0))
)
same <- vapply(seq_len(nrow(shapes)), function(i) {
  agrees(do.call(simulated, shapes[i, ]), paste("seeded", toString(shapes[i, ])))
}, NA)
expect_true(sum(!same) <= 1L, info = paste("other models for", toString(which(!same))))

# Regressors and transformations.
belts <- stats::window(Seatbelts, start = 1979)
causes <- belts[, c("PetrolPrice", "law")]
expect_true(agrees(belts[, "drivers"], "two regressors", causes))
expect_true(agrees(belts[, "front"], "regressors and logarithms", causes, lambda = 0))
expect_true(agrees(BJsales, "a regressor as a vector", c(BJsales.lead)))
expect_true(agrees(replace(LakeHuron, 30L, NA), "a gap", replace(seq_along(LakeHuron), 30L, NA)))
expect_true(agrees(sqrt(sunspot.year), "a long series", cbind(cycle = sin(1:289 * 2 * pi / 11))))
expect_true(agrees(UKgas, "a chosen lambda", lambda = "auto"))
expect_true(agrees(lynx, "a square root", lambda = 0.5))
expect_equal(
  fitted(auto_arima(lynx, lambda = 0)), fitted(forecast::auto.arima(lynx, lambda = 0)),
  tolerance = 1e-3
)
lead <- cbind(lead = c(BJsales.lead), unused = 1)
expect_equal(
  forecast::forecast(auto_arima(BJsales, xreg = lead), xreg = lead[1:3, ])$mean,
  forecast::forecast(auto_arima(BJsales, xreg = lead[, 1L]), xreg = lead[1:3, 1L])$mean
)
expect_error(auto_arima(BJsales, xreg = cbind(lead[, 1L], 2 * lead[, 1L])), "rank deficient")
expect_error(auto_arima(BJsales, xreg = 1:3), "row for each value")
expect_error(auto_arima(c(2, 0, 1), lambda = 0), "value 2 is 0")
expect_error(auto_arima(Nile, lambda = "log"), "one number")

# The forecast package's methods.
train <- stats::window(USAccDeaths, end = c(1977, 12))
ours <- auto_arima(train)
theirs <- forecast::auto.arima(train)
expect_inherits(ours, "forecast_ARIMA")
expect_equal(residuals(ours), residuals(theirs), tolerance = 1e-3)
expect_equal(fitted(ours), fitted(theirs), tolerance = 1e-3)
expect_equal(forecast::accuracy(ours), forecast::accuracy(theirs), tolerance = 1e-3)
expect_equal(
  forecast::accuracy(forecast::forecast(ours, h = 12), USAccDeaths),
  forecast::accuracy(forecast::forecast(theirs, h = 12), USAccDeaths),
  tolerance = 1e-3
)
expect_equal(coef(forecast::Arima(USAccDeaths, model = ours)), coef(ours))
expect_identical(capture.output(auto_arima(lh)), capture.output(forecast::auto.arima(lh)))
expect_stdout(print(auto_arima(1:9)), "ARIMA(0,1,0) with drift", fixed = TRUE)

# Constant series, and leading gaps, which do not shift a drift.
flat <- forecast::forecast(auto_arima(c(NA, 3, 3, NA, 3)), h = 2)
expect_equal(c(flat$mean, flat$lower, flat$upper), rep(3, 10))
expect_equal(c(forecast::forecast(auto_arima(5), h = 1)$mean), 5)
walk <- cumsum(stats::rnorm(40, mean = 2))
late <- auto_arima(c(NA, NA, walk))
expect_true("drift" %in% names(coef(late)))
expect_identical(which(is.na(residuals(late))), 1:2)
expect_equal(
  c(forecast::forecast(late)$mean), c(forecast::forecast(auto_arima(walk))$mean),
  tolerance = 1e-6
)

# The shortcut for long series with gaps is announced, and only where it is taken.
hours <- stats::ts(10 * sin(seq_len(840) * pi / 12) + stats::rnorm(840), frequency = 24)
expect_warning(auto_arima(replace(hours, 700L, NA)), "for speed.*gaps filled in")
expect_silent(auto_arima(hours))
expect_silent(auto_arima(stats::ts(replace(hours, 700L, NA)[1:830], frequency = 24)))
expect_silent(auto_arima(replace(hours * 0, 700L, NA)))

# Input.
expect_identical(coef(auto_arima(cbind(Nile))), coef(auto_arima(as.integer(Nile))))
expect_error(auto_arima(Nile, stepwise = FALSE, d = 1), "does not support 'stepwise', 'd'")
expect_error(auto_arima(Nile, 1), "does not support more arguments")
expect_error(auto_arima(EuStockMarkets), "one numeric vector")
expect_error(auto_arima(factor(1:5)), "one numeric vector")
expect_error(auto_arima(numeric()), "no values")
expect_error(auto_arima(c(NA_real_, NA)), "every value is missing")
expect_error(auto_arima(c(1, Inf, 2)), "value 2 is infinite")
