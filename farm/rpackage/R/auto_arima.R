auto_arima <- function(y, ...) {
  if (...length() > 0L) {
    refuse_arima_arguments(names(match.call(expand.dots = FALSE)$...))
  }
  series <- deparse1(substitute(y))
  x <- as_one_series(y)
  period <- max(1, round(stats::frequency(x)))
  parts <- .Call(C_auto_arima, as.double(x), period)
  if (is.character(parts)) {
    stop("cannot fit the series: ", parts)
  }

  labels <- arima_labels(parts$arma, length(parts$coef))
  estimated <- nrow(parts$var.coef) > 0L
  on_time_base <- function(values) structure(values, tsp = stats::tsp(x), class = "ts")
  fit <- c(parts[c("sigma2", "loglik", "aic", "aicc", "bic", "arma", "nobs")], list(
    coef = stats::setNames(parts$coef, if (length(labels)) labels),
    var.coef = if (estimated) `dimnames<-`(parts$var.coef, list(labels, labels)) else numeric(),
    mask = rep(estimated, length(labels)),
    residuals = on_time_base(parts$residuals),
    fitted = on_time_base(as.double(x) - parts$residuals),
    x = x,
    series = series,
    call = match.call(),
    code = as.integer(!parts$converged),
    n.cond = 0L,
    model = arima_state_space(parts)
  ))
  if ("drift" %in% labels) {
    fit$xreg <- cbind(drift = seq_along(x))
  }
  # forecast() repeats the first value of a series marked constant, even if that value is missing.
  if (parts$flat && !is.na(x[1L])) {
    fit$constant <- TRUE
  }
  class(fit) <- c("forecast_ARIMA", "ARIMA", "Arima")
  fit
}

refuse_arima_arguments <- function(given) {
  named <- given[nzchar(given)]
  what <- if (length(named)) toString(sQuote(named, FALSE)) else "more arguments"
  stop(
    "auto_arima() takes only the series and does not support ", what,
    "; use forecast::auto.arima() for that",
    call. = FALSE
  )
}

as_one_series <- function(y) {
  if (!is.numeric(y) || NCOL(y) != 1L || length(y) != NROW(y)) {
    stop("'y' must be one numeric vector or time series", call. = FALSE)
  }
  if (length(y) == 0L) {
    stop("'y' has no values", call. = FALSE)
  }
  x <- stats::as.ts(y)
  if (is.matrix(x)) x[, 1L] else x
}

arima_labels <- function(arma, count) {
  orders <- arma[1:4]
  labels <- paste0(rep(c("ar", "ma", "sar", "sma"), orders), sequence(orders))
  c(labels, if (count > length(labels)) if (arma[6L] + arma[7L] > 0L) "drift" else "intercept")
}

# The layout of stats::makeARIMA(), which itself would take longer than the whole search.
arima_state_space <- function(parts) {
  r <- length(parts$phi)
  lags <- length(parts$delta)
  size <- r + lags
  z <- c(1, numeric(r - 1L), parts$delta)
  transition <- matrix(0, size, size)
  transition[seq_len(r), 1L] <- parts$phi
  transition[seq_len(r - 1L) * (size + 1L)] <- 1
  if (lags > 0L) {
    transition[r + 1L, ] <- z
    transition[(r + seq_len(lags - 1L) - 1L) * (size + 1L) + 2L] <- 1
  }
  shock <- tcrossprod(c(parts$theta, numeric(lags)))
  covariance <- matrix(parts$P, size, size)
  list(
    phi = parts$phi[seq_len(parts$arma[1L] + parts$arma[5L] * parts$arma[3L])],
    theta = parts$theta[-1L],
    Delta = parts$delta,
    Z = z,
    a = parts$a,
    P = covariance,
    T = transition,
    V = shock,
    h = 0,
    Pn = transition %*% tcrossprod(covariance, transition) + shock
  )
}
