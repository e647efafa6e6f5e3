\name{rankfarm}
\alias{rankfarm}
\title{A back end for the future package}
\description{
After \code{plan(rankfarm)}, futures run on rankfarm's workers, and so does all that is built on
them, such as future.apply, furrr and doFuture. In a scheduler's job the workers are the job's ranks,
on all of its hosts. It needs future 1.40.0 or later.
}
\usage{
rankfarm(..., workers = rankfarm::farm_workers(), threads = 1)
}
\arguments{
\item{\dots}{Settings that every back end of future has, such as \code{maxSizeOfObjects}.}
\item{workers}{How many workers, or a function that returns their number. The default allows for
  \code{threads}.}
\item{threads}{Threads for each worker's BLAS, OpenMP and the like.}
}
\details{
Give this function to \code{plan}, and do not call it. The future package finds each future's globals
and makes its seed, so the results are those of any other plan.

Output and conditions are relayed by \code{value}. Immediate conditions, such as progressr's, are
relayed while the future runs, whenever the session checks or awaits it. \code{cancel} ends the R
that runs the future. If that R crashes, the future fails with a \code{FutureError} that names the
signal. Other futures go on in both cases, and a new R takes the place of the old.

Changing the plan stops the workers, and cancels the futures that are still running.
}
\value{
None, since it is not called.
}
\examples{
if (requireNamespace("future", quietly = TRUE) && packageVersion("future") >= "1.40.0") {
  future::plan(rankfarm, workers = 2)
  answer <- future::future(6 * 7)
  print(future::value(answer))
  future::plan(future::sequential)
}
}
