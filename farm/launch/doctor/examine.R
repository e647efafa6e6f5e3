# The tasks that rankfarm doctor runs.

facts <- function() {
  # A threaded BLAS starts its threads for a product of this size, if it has not yet.
  crossprod(matrix(1, 400L, 400L))
  c(
    "R" = paste(getRversion(), "in", R.home()),
    "R libraries" = paste(.libPaths(), collapse = ":"),
    "BLAS" = extSoftVersion()[["BLAS"]],
    "LAPACK" = La_library(),
    "Collation" = Sys.getlocale("LC_COLLATE"),
    "Threads" = length(dir("/proc/self/task"))
  )
}

packages <- function() {
  installed <- utils::installed.packages(noCache = TRUE)
  installed <- installed[!duplicated(installed[, "Package"]), , drop = FALSE]
  structure(installed[, "Version"], names = installed[, "Package"])
}

cpus <- function() as.integer(parallel::mcaffinity())

# Gives n, by way of the random stream, BLAS and LAPACK.
trial <- function(n) {
  x <- matrix(stats::rnorm(n * n * 4L), ncol = n)
  square <- crossprod(x)
  sum(diag(solve(square) %*% square))
}
