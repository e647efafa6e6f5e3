auto_arima <- function(y, ..., xreg = NULL, lambda = NULL) {
  if (...length() > 0L) {
    refuse_arima_arguments(names(match.call(expand.dots = FALSE)$...))
  }
  series <- deparse1(substitute(y))
  x <- as_one_series(y)
  period <- max(1, round(stats::frequency(x)))
  xreg <- as_arima_regressors(xreg, length(x))
  values <- as.double(x)
  if (!is.null(lambda)) {
    values <- fitted_or_stop(.Call(C_box_cox_transform, values, period, as_lambda(lambda)))
    lambda <- structure(attr(values, "lambda"), biasadj = FALSE)
  }
  varies <- function(j) length(unique(stats::na.omit(xreg[!is.na(x), j]))) > 1L
  varying <- vapply(seq_len(ncol(xreg)), varies, NA)
  parts <- fitted_or_stop(.Call(C_auto_arima, values, period, xreg[, varying, drop = FALSE]))
  if (!is.null(parts$warning)) warning(parts$warning, call. = FALSE)

  on_time_base <- function(values) structure(values, tsp = stats::tsp(x), class = "ts")
  fit <- c(
    parts[c("sigma2", "loglik", "aic", "aicc", "bic", "arma", "nobs")],
    arima_coefficients(parts, colnames(xreg), varying & !parts$flat),
    list(
      residuals = on_time_base(parts$residuals),
      fitted = on_time_base(undo_box_cox(as.double(values) - parts$residuals, c(lambda))),
      x = x,
      series = series,
      call = match.call(),
      code = as.integer(!parts$converged),
      n.cond = 0L,
      model = arima_state_space(parts)
    )
  )
  fit$lambda <- lambda
  if (parts$constant && length(parts$delta) > 0L) {
    xreg <- cbind(drift = seq_along(x), xreg)
  }
  fit$xreg <- if (ncol(xreg) > 0L) xreg
  # forecast() repeats the first value of a series marked constant, even if that value is missing.
  if (parts$flat && !is.na(x[1L])) {
    fit$constant <- TRUE
  }
  class(fit) <- c("forecast_ARIMA", "ARIMA", "Arima")
  fit
}

fitted_or_stop <- function(result) {
  if (is.character(result)) stop("cannot fit the series: ", result, call. = FALSE)
  result
}

refuse_arima_arguments <- function(given) {
  named <- given[nzchar(given)]
  what <- if (length(named)) toString(sQuote(named, FALSE)) else "more arguments"
  stop(
    "auto_arima() takes only y, xreg and lambda, and does not support ", what,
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

# A double matrix with named columns; it has none for NULL.
as_arima_regressors <- function(xreg, rows) {
  if (is.null(xreg)) {
    return(matrix(0, rows, 0L))
  }
  if (!is.numeric(xreg) || NROW(xreg) != rows || any(is.infinite(xreg))) {
    stop(
      "'xreg' must be a numeric vector or matrix with a finite row for each value of 'y'",
      call. = FALSE
    )
  }
  labels <- colnames(xreg)
  if (is.null(labels)) {
    labels <- if (NCOL(xreg) == 1L) "xreg" else sprintf("xreg%d", seq_len(NCOL(xreg)))
  }
  matrix(as.double(xreg), rows, dimnames = list(NULL, labels))
}

as_lambda <- function(lambda) {
  if (identical(lambda, "auto")) {
    return(NA_real_)
  }
  if (!is.numeric(lambda) || length(lambda) != 1L || !is.finite(lambda)) {
    stop("'lambda' must be one number or \"auto\"", call. = FALSE)
  }
  as.double(lambda)
}

undo_box_cox <- function(z, lambda) {
  if (is.null(lambda)) {
    return(z)
  }
  if (lambda == 0) exp(z) else sign(z * lambda + 1) * abs(z * lambda + 1)^(1 / lambda)
}

# A regressor that was not used keeps its place, with a coefficient fixed at 0, so that forecast()
# takes the same columns as the fit did.
arima_coefficients <- function(parts, regressors, used) {
  orders <- parts$arma[1:4]
  labels <- paste0(rep(c("ar", "ma", "sar", "sma"), orders), sequence(orders))
  labels <- c(labels, if (parts$constant) if (length(parts$delta)) "drift" else "intercept")
  fitted <- c(rep(TRUE, length(labels)), used)
  labels <- c(labels, regressors)
  coef <- replace(numeric(length(labels)), fitted, parts$coef)
  estimated <- nrow(parts$var.coef) > 0L
  sides <- list(labels[fitted], labels[fitted])
  list(
    coef = stats::setNames(coef, if (length(labels)) labels),
    var.coef = if (estimated) `dimnames<-`(parts$var.coef, sides) else numeric(),
    mask = fitted & estimated
  )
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
