\name{registerDoRankfarm}
\alias{registerDoRankfarm}
\title{Run foreach loops on a farm}
\description{
Makes the foreach package's \code{\%dopar\%} run each iteration as a task.
}
\usage{
registerDoRankfarm(workers = NULL, threads = 1, pool = NULL)
}
\arguments{
\item{workers, threads}{See \code{\link{farm_start}}. The pool that is started lasts until the next
  registration or the end of the session.}
\item{pool}{A pool to use instead.}
}
\details{
\code{.combine} and its companions, \code{.packages}, \code{.export} and \code{.errorhandling} work
as with other back ends, and a crash or a timeout counts as an error. Variables and packages are
found as by \code{\link{farm_lapply}}. Only variables in use are sent, and \code{.noexport} has no
effect.

Each iteration has its own random stream, so \code{set.seed} makes a loop reproducible.
\code{.options.rankfarm} may be a list with \code{seed}, \code{timeout}, \code{memory},
\code{retries} and \code{progress}.
}
\value{The pool, invisibly.}
\examples{
if (requireNamespace("foreach", quietly = TRUE)) {
  library(foreach)
  pool <- registerDoRankfarm(2)
  print(foreach(i = 1:4, .combine = c) \%dopar\% sqrt(i))
  registerDoSEQ()
  farm_stop(pool)
}
}
