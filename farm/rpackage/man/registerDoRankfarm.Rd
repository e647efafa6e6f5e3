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
found as by \code{\link{farm_lapply}}. Workers do not see the variables that \code{.noexport} names.

Each iteration has its own random stream, so \code{set.seed} before a loop makes it reproducible.
\code{set.seed} in the body gives the numbers that it gives under \code{\%do\%} and doParallel.

\code{.options.rankfarm} may be a list with any of \code{dir}, \code{seed}, \code{timeout},
\code{memory}, \code{retries}, \code{progress}, \code{fresh}, \code{keep_results},
\code{retry_failed}, \code{join}, \code{export} and \code{packages}, which act as in
\code{\link{farm_lapply}}. With \code{dir}, the same loop resumes. With \code{workers}, \code{threads}
or \code{pool}, that loop runs on other workers than the registered ones.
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
