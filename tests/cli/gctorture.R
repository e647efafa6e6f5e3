# Uses the R package twice, the second time with a garbage collection at each allocation in its C
# code. Needs R_DISABLE_BYTECODE=1, since byte code does not look .Call up.
library(rankfarm)

rows <- data.frame(
  shop = factor(c("b", "a", "b")), day = as.Date("2020-01-01") + 0:2, note = c("é", NA, "x"),
  x = c(1.5, NA, 3)
)
unnamed <- "fetched when a task asks"
large <- as.numeric(1:300000)
sales <- data.frame(month = seq(as.Date("2020-01-01"), by = "month", length.out = 24), y = lh[1:24])

use_package <- function() {
  folder <- tempfile()
  groups <- tempfile()
  pool <- farm_start(1)
  on.exit(farm_stop(pool))
  farm_export(pool, "large")
  cluster <- farm_cluster(1)
  on.exit(parallel::stopCluster(cluster), add = TRUE)
  offset <- 2
  describe <- function(shop, x) list(twice = 2 * x, name = paste(shop), draw = runif(1))
  list(
    farm_workers(), format(capture.output(print(pool))),
    farm_lapply(list(a = 1L, b = rows, c = quote(f(x))), function(x) list(x, offset), pool = pool),
    farm_lapply(1, function(i) sum(large), pool = pool),
    farm_lapply("unnamed", function(name) get(name), pool = pool),
    tryCatch(farm_lapply(1, function(i) stop("no"), pool = pool), condition = conditionMessage),
    farm_map(rows, describe, seed = 1, pool = pool),
    farm_map(rows, describe, seed = 1, reps = 2, pool = pool, dir = folder),
    farm_by(rows, "shop", function(d) d[1L, c("day", "note")], order = "x", pool = pool),
    farm_by(rows, "shop", function(d) list(n = 1, odd = diag(2)), pool = pool, dir = groups),
    farm_values(groups),
    farm_read(folder), farm_values(folder), farm_status(folder)$status,
    parallel::clusterCall(cluster, function() letters[1:2]),
    auto_arima(ts(lh), lambda = 0.5)$coef,
    farm_forecast(sales, order = "month", value = "y", horizon = 2, model = "theta")
  )
}

expected <- use_package()
tortured <- new.env()
plain_call <- .Call
routines <- names(getDLLRegisteredRoutines("rankfarm")$.Call)
unlockBinding(".Call", baseenv())
assign(".Call", envir = baseenv(), function(.NAME, ...) { # nolint: object_name_linter.
  list(...)
  if (is.list(.NAME) && .NAME$name %in% routines) {
    tortured[[.NAME$name]] <- TRUE
    gctorture(TRUE)
    on.exit(gctorture(FALSE))
  }
  plain_call(.NAME, ...)
})
stopifnot(identical(use_package(), expected))
cat("not reached:", setdiff(routines, names(tortured)), "\n")
stopifnot(length(tortured) >= 0.85 * length(routines))
