# A worker has a function of this name among its autoloads, which the attached package masks.
farm_first <- function(expr) {
  in_worker <- .AutoloadEnv$farm_first
  invisible(if (is.null(in_worker)) expr else in_worker(expr, substitute(expr)))
}
